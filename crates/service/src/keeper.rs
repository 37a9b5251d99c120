//! The library or archive that keeps this site.

use crate::{Error, Result, Role, Service, Viewer, history::Deed};

/// Either may be blank.
#[derive(Debug, Clone, Default, PartialEq, sqlx::FromRow)]
pub struct Keeper {
    pub name: String,
    /// Given to harvesters, and so public.
    pub email: String,
}

impl Service {
    /// Anyone may know it.
    pub async fn keeper(&self) -> Result<Keeper> {
        Ok(sqlx::query_as("SELECT name, email FROM keeper").fetch_one(self.database.read()).await?)
    }

    pub async fn set_keeper(&self, viewer: &Viewer, name: &str, email: &str) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let (name, email) = (name.trim(), email.trim());
        let is_address = email.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
        if !email.is_empty() && (!is_address || email.contains(char::is_whitespace)) {
            return Err(Error::Invalid(format!("{email:?} is not an e-mail address")));
        }
        let mut write = self.database.write().await?;
        let update = sqlx::query("UPDATE keeper SET name = ?1, email = ?2 WHERE (name, email) != (?1, ?2)");
        if update.bind(name).bind(email).execute(&mut *write).await?.rows_affected() > 0 {
            Deed::on_site(format!("Named the archive {name:?}, at {email:?}.")).note(&mut write, staff).await?;
        }
        write.commit().await
    }
}
