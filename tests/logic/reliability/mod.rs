//! Series, and what is said about them.

mod csv;
mod demo;
mod dense_fill;
mod deploys;
mod overview;
mod previous;
mod simulation;
mod statistics;
mod trouble;
mod view;
