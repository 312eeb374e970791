//! The wire types, and requests as data.

mod calls;
mod decoding;
mod errors;
mod frames;
mod half_characters;
mod paging;
