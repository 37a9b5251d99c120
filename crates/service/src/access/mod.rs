//! Who may see what of a recording. Every read by anyone but a librarian is cut down by [`Access::sight`].

mod deciding;
mod erasure;
mod publishing;
mod readers;
mod release;

pub(crate) use deciding::no_recording;
pub use deciding::{AccessChange, Holding, Holdings, Shelf};
pub use publishing::{Published, Showing};
pub use readers::{LONGEST_LINK_DAYS, NewReaderLink, ReaderLink};
pub use release::{Downloads, Opens, Release};

use crate::{Role, Viewer};

/// Those who see alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Audience {
    Librarians,
    /// All but what is sealed or taken down. Whatever is derived from transcripts is made as they see them.
    Researchers,
    Public,
    /// The public, as it would be if every collection were published.
    Preview,
    Workers,
    /// The holder of a link to one recording.
    Reader {
        recording: i64,
        transcript: bool,
        media: bool,
    },
}

impl Audience {
    pub fn of(viewer: &Viewer) -> Self {
        match viewer {
            _ if viewer.has_role(Role::Librarian) => Self::Librarians,
            _ if viewer.has_role(Role::Researcher) => Self::Researchers,
            Viewer::Preview => Self::Preview,
            Viewer::Worker(_) => Self::Workers,
            Viewer::Staff(_) | Viewer::Visitor => Self::Public,
        }
    }

    /// Whether they see what nobody has decided on yet, in a collection that is or is not `published`.
    pub fn sees_undecided(self, published: bool) -> bool {
        matches!(self, Self::Preview | Self::Reader { .. }) && !published
    }
}

/// What librarians have decided about one recording.
#[derive(Debug, Clone, Copy, PartialEq, sqlx::FromRow, serde::Serialize, serde::Deserialize)]
pub struct Access {
    /// With none, it is private until its collection is next published.
    #[sqlx(json(nullable))]
    pub release: Option<Release>,
    pub downloads: Downloads,
    /// Whether workers may be given it.
    pub cleared: bool,
    /// Then only librarians see it, whatever else is set.
    pub taken_down: bool,
}

/// What an audience has of a recording whose record it may see.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sight {
    /// The index goes with it.
    pub transcript: bool,
    pub media: bool,
    pub downloads: Downloads,
}

impl Access {
    pub(crate) fn sight(&self, audience: Audience, published: bool, now: i64) -> Option<Sight> {
        let whole = |downloads| Some(Sight { transcript: true, media: true, downloads });
        match audience {
            Audience::Librarians => whole(Downloads::All),
            _ if self.taken_down => None,
            Audience::Researchers => whole(Downloads::Transcript),
            Audience::Workers => whole(Downloads::None).filter(|_| self.cleared),
            Audience::Reader { transcript, media, .. } => Some(Sight { transcript, media, downloads: Downloads::None }),
            Audience::Public if !published => None,
            Audience::Public | Audience::Preview => {
                let release = self.release.or(audience.sees_undecided(published).then_some(Release::PUBLIC))?;
                let [record, transcript, media] = release.each().map(|opens| opens.is_open(now));
                record.then_some(Sight { transcript, media, downloads: self.downloads })
            }
        }
    }
}
