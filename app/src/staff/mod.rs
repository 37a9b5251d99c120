//! Pages for staff that belong to no other feature.

mod accounts;
mod import;
mod jobs;
mod sign_in;

use crate::Site;
use axum::{
    Router,
    routing::{get, post},
};

pub fn routes() -> Router<Site> {
    Router::new()
        .merge(import::routes())
        .merge(jobs::routes())
        .route("/accounts", get(accounts::page).post(accounts::act))
        .route("/password", get(accounts::password).post(accounts::change_password))
        .route("/sign-in", get(sign_in::form).post(sign_in::sign_in))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/welcome/{invitation}", get(sign_in::welcome).post(sign_in::set_password))
}
