//! Who is asking, and what each role may do.

use crate::{Error, Result};
use model::assignment::HitToken;
use std::{fmt, str::FromStr};

#[derive(Debug, Clone)]
pub enum Viewer {
    Visitor,
    Staff(Staff),
    Worker(HitToken),
    /// A librarian who is looking as the public would, were every collection published.
    Preview,
}

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Staff {
    /// The command line has none.
    pub(crate) account: Option<i64>,
    pub name: String,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(rename_all = "lowercase")]
pub enum Role {
    Administrator,
    Librarian,
    Researcher,
    Grader,
}

impl Viewer {
    /// Whoever can run commands on the data folder can already read all of it.
    pub fn command_line() -> Self {
        Self::Staff(Staff { account: None, name: "command line".into(), role: Role::Administrator })
    }

    /// An administrator has every role.
    pub fn has_role(&self, role: Role) -> bool {
        matches!(self, Self::Staff(staff) if staff.role == role || staff.role == Role::Administrator)
    }

    pub fn require(&self, role: Role) -> Result<&Staff> {
        match self {
            Self::Staff(staff) if self.has_role(role) => Ok(staff),
            Self::Staff(_) => Err(Error::Forbidden(format!("this needs the {role} role"))),
            Self::Preview => Err(Error::Forbidden("the public cannot do this; stop previewing first".into())),
            Self::Visitor | Self::Worker(_) => Err(Error::SignInNeeded),
        }
    }
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Librarian, Self::Researcher, Self::Grader, Self::Administrator];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Administrator => "administrator",
            Self::Librarian => "librarian",
            Self::Researcher => "researcher",
            Self::Grader => "grader",
        })
    }
}

impl FromStr for Role {
    type Err = Error;
    fn from_str(name: &str) -> Result<Self> {
        let role = Self::ALL.into_iter().find(|role| role.to_string() == name);
        role.ok_or_else(|| Error::Invalid("the roles are administrator, librarian, researcher and grader".into()))
    }
}
