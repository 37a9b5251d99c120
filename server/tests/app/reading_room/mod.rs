//! What visitors, librarians and other systems do with a collection.

mod browsing;
mod correcting;
mod exporting;
mod feeds;
mod markup;
mod staff;
