//! What a click asks of the page that it leads to. It is no part of the URL, so a link alone never asks it.

use std::any::type_name;

use api::ids::MessageId;
use leptos::prelude::*;

use crate::navigation::{Navigation, Visit};

/// For a conversation's page, which has the original reply that a fork needs.
#[derive(Clone, Copy)]
pub struct ForkErrand {
    pub message: MessageId,
    pub offers_checks: bool,
}

impl Navigation {
    pub fn go_with<T: 'static>(self, link: &str, errand: T) {
        self.go(link);
        self.errand().set_value(Some((errand, self.visit.get_untracked())));
    }

    /// The reader may have left before the page came. Back to it later then does nothing.
    pub fn take_errand<T: 'static>(self) -> Option<T> {
        let (errand, visit) = self.errand().try_update_value(Option::take)??;
        (visit == self.visit.get_untracked()).then_some(errand)
    }

    fn errand<T: 'static>(self) -> ArcStoredValue<Option<(T, Visit)>> {
        self.remembered(type_name::<T>())
    }
}
