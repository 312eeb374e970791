//! Series, and what is said about them.

mod behaviour;
mod csv;
mod demo;
mod dense_fill;
mod deploys;
mod harmless_deploys;
mod overview;
mod previous;
mod simulation;
mod statistics;
mod trouble;
mod view;
