//! Islands, and the components that they share with the pages. Only this crate and `model` are
//! compiled for the browser.

mod filters;
mod hit_list;
mod keyword_field;
mod offers;
mod player;
mod reader;
mod record;
mod search_form;
mod topics;
mod workbench;

pub use hit_list::{Choice, HitList};
pub use offers::{Follow, Offers};
pub use player::KeyHelp;
pub use reader::{ReadingRoom, Transcript, stamp};
pub use record::Record;
pub use search_form::SearchForm;
pub use topics::Topics;
pub use workbench::{Leftovers, Workbench};

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    leptos::mount::hydrate_islands();
}
