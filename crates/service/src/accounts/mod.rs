//! Staff accounts, invitations and sessions. There is no default password.

mod roster;
mod throttle;

pub use roster::{Account, FIRST_ACCOUNT};
pub(crate) use throttle::Throttle;

use crate::{Error, Result, Role, Service, Viewer, blocking, database::Write, history::Deed, now};
use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use std::net::IpAddr;
use tokio::sync::Semaphore;
use uuid::Uuid;

pub const MIN_PASSWORD_CHARS: usize = 10;
pub const SESSION_HOURS: i64 = 12;
const INVITATION_HOURS: i64 = 72;

/// After this many wrong passwords in a row, an account takes one attempt a minute.
const FREE_ATTEMPTS: i64 = 10;

/// Each hash takes 19 MB, so a crowd of sign-ins queues.
static HASHING: Semaphore = Semaphore::const_new(2);

#[derive(Clone, Copy, sqlx::Type)]
#[sqlx(rename_all = "lowercase")]
enum Purpose {
    Session,
    Invitation,
}

pub(crate) fn new_secret() -> String {
    Uuid::new_v4().simple().to_string()
}

pub(crate) fn digest(token: &str) -> Vec<u8> {
    blake3::hash(token.as_bytes()).as_bytes().to_vec()
}

async fn issue(mut write: Write, account: i64, purpose: Purpose) -> Result<String> {
    let token = new_secret();
    let hours = match purpose {
        Purpose::Session => SESSION_HOURS,
        Purpose::Invitation => INVITATION_HOURS,
    };
    sqlx::query("DELETE FROM credential WHERE expires_at < ?1; INSERT INTO credential VALUES (?2, ?3, ?4, ?1 + ?5)")
        .bind(now())
        .bind(digest(&token))
        .bind(account)
        .bind(purpose)
        .bind(hours * 3_600_000)
        .execute(&mut *write)
        .await?;
    write.commit().await?;
    Ok(token)
}

async fn hash(password: String) -> Result<String> {
    let _turn = HASHING.acquire().await;
    blocking(move || {
        let hash = Argon2::default().hash_password(password.as_bytes());
        Ok(hash.map_err(|error| Error::Fault(format!("a password could not be hashed: {error}")))?.to_string())
    })
    .await
}

async fn verify(password: String, stored: Option<String>) -> Result<bool> {
    // An unknown name takes as long as a known one.
    let Some(stored) = stored else { return hash(password).await.map(|_| false) };
    let _turn = HASHING.acquire().await;
    blocking(move || Ok(Argon2::default().verify_password(password.as_bytes(), stored.as_str()).is_ok())).await
}

fn account_name(name: &str) -> Result<&str> {
    let name = Some(name.trim()).filter(|name| (1..=100).contains(&name.chars().count()));
    name.ok_or_else(|| Error::Invalid("an account needs a name, of up to 100 characters".into()))
}

fn stale_invitation() -> Error {
    Error::NotFound("this link has been used or has expired; ask your administrator for a new one".into())
}

impl Service {
    async fn ensure_account(&self, viewer: &Viewer, name: &str, role: Role) -> Result<(Write, i64)> {
        let (staff, name) = (viewer.require(Role::Administrator)?, account_name(name)?);
        let mut write = self.database.write().await?;
        let old = sqlx::query_scalar("SELECT role FROM account WHERE name = ?").bind(name);
        let old: Option<Role> = old.fetch_optional(&mut *write).await?;
        let upsert = sqlx::query_scalar(
            "INSERT INTO account (name, role) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET role = ?2 RETURNING key",
        );
        let account = upsert.bind(name).bind(role).fetch_one(&mut *write).await?;
        if old != Some(role) {
            roster::require_other(viewer, account)?;
            Deed::on_site(format!("Gave {name} the role {role}.")).note(&mut write, staff).await?;
        }
        Ok((write, account))
    }

    /// Makes the account or sets its role, and returns a token that sets its password once.
    pub async fn invite(&self, viewer: &Viewer, name: &str, role: Role) -> Result<String> {
        let (mut write, account) = self.ensure_account(viewer, name, role).await?;
        let deed = Deed::on_site(format!("Made a link that sets the password of {}.", name.trim()));
        deed.note(&mut write, viewer.require(Role::Administrator)?).await?;
        issue(write, account, Purpose::Invitation).await
    }

    /// Makes the account or sets its role, and returns a session token with no password asked.
    pub async fn grant_session(&self, viewer: &Viewer, name: &str, role: Role) -> Result<String> {
        let (write, account) = self.ensure_account(viewer, name, role).await?;
        issue(write, account, Purpose::Session).await
    }

    async fn holder(&self, token: &str, purpose: Purpose) -> Result<Option<crate::Staff>> {
        let staff = sqlx::query_as(
            "SELECT account, name, role FROM credential JOIN account ON account.key = credential.account
             WHERE digest = ? AND purpose = ? AND expires_at > ?",
        );
        Ok(staff.bind(digest(token)).bind(purpose).bind(now()).fetch_optional(self.database.read()).await?)
    }

    /// The name of the account that an invitation is for.
    pub async fn invitee(&self, invitation: &str) -> Result<String> {
        Ok(self.holder(invitation, Purpose::Invitation).await?.ok_or_else(stale_invitation)?.name)
    }

    /// Sets the password, ends the account's other sessions and invitations, and returns a session token. Only
    /// the first account takes a `name`.
    pub async fn accept_invitation(&self, invitation: &str, name: &str, password: &str) -> Result<String> {
        let is_first = self.invitee(invitation).await? == FIRST_ACCOUNT;
        if password.chars().count() < MIN_PASSWORD_CHARS {
            return Err(Error::Invalid(format!("a password needs at least {MIN_PASSWORD_CHARS} characters")));
        }
        let password_hash = hash(password.to_owned()).await?;
        let mut write = self.database.write().await?;
        let claim = sqlx::query_scalar("SELECT account FROM credential WHERE digest = ?").bind(digest(invitation));
        let account: i64 = claim.fetch_optional(&mut *write).await?.ok_or_else(stale_invitation)?;
        if is_first && !name.trim().is_empty() {
            let rename = sqlx::query("UPDATE OR IGNORE account SET name = ? WHERE key = ?").bind(account_name(name)?);
            if rename.bind(account).execute(&mut *write).await?.rows_affected() == 0 {
                return Err(Error::Conflict("that name is taken; choose another".into()));
            }
        }
        sqlx::query("UPDATE account SET password_hash = ?2, attempts = 0 WHERE key = ?1; DELETE FROM credential WHERE account = ?1")
            .bind(account)
            .bind(password_hash)
            .execute(&mut *write)
            .await?;
        issue(write, account, Purpose::Session).await
    }

    /// Returns a session token.
    pub async fn sign_in(&self, client: IpAddr, name: &str, password: &str) -> Result<String> {
        self.throttle.attempt(client)?;
        // The attempt is counted before it is judged, so that attempts made at once all count.
        let mut write = self.database.write().await?;
        let row: Option<(i64, Option<String>)> = sqlx::query_as(
            "UPDATE account SET attempts = attempts + 1, attempted_at = ?1
             WHERE name = ?2 AND (attempts < ?3 OR abs(?1 - attempted_at) > 60000) RETURNING key, password_hash",
        )
        .bind(now())
        .bind(name.trim())
        .bind(FREE_ATTEMPTS)
        .fetch_optional(&mut *write)
        .await?;
        write.commit().await?;
        let (account, stored) = row.unzip();
        let right = verify(password.to_owned(), stored.flatten()).await?;
        let Some(account) = account.filter(|_| right) else {
            return Err(Error::Invalid(format!(
                "that name and password do not match. After {FREE_ATTEMPTS} wrong tries, wait a minute before the next"
            )));
        };
        self.throttle.forgive(client);
        let mut write = self.database.write().await?;
        sqlx::query("UPDATE account SET attempts = 0 WHERE key = ?").bind(account).execute(&mut *write).await?;
        issue(write, account, Purpose::Session).await
    }

    /// Ends the account's other sessions, and returns a new token for this one.
    pub async fn change_password(&self, viewer: &Viewer, client: IpAddr, [old, new]: [&str; 2]) -> Result<String> {
        let Viewer::Staff(crate::Staff { account: Some(account), name, .. }) = viewer else {
            return Err(Error::SignInNeeded);
        };
        self.sign_out(&self.sign_in(client, name, old).await?).await?;
        let invitation = issue(self.database.write().await?, *account, Purpose::Invitation).await?;
        self.accept_invitation(&invitation, "", new).await
    }

    pub async fn sign_out(&self, session: &str) -> Result<()> {
        let mut write = self.database.write().await?;
        sqlx::query("DELETE FROM credential WHERE digest = ?").bind(digest(session)).execute(&mut *write).await?;
        write.commit().await
    }

    /// A visitor, if the session is unknown or over.
    pub async fn session_viewer(&self, session: &str) -> Result<Viewer> {
        Ok(self.holder(session, Purpose::Session).await?.map_or(Viewer::Visitor, Viewer::Staff))
    }
}
