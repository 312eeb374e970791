//! The wire types, and requests as data.

mod calls;
mod clock;
mod decoding;
mod errors;
mod frames;
mod half_characters;
mod paging;
mod time_limits;
