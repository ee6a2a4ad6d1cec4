//! HTTP to the user's server. It lies below `scope`, which may release a [`Reply`] because only a server can write one.

mod address;
mod http;
mod reply;

pub use self::address::Address;
pub use self::http::{Api, Http, Line, error_text};
pub use self::reply::Reply;
