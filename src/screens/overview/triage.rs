//! The line above the agents: how many need attention, what was looked at, and what could not be.

use api::error::ApiError;
use leptos::prelude::*;
use model::reliability::triage::Roll;
use state::{navigation::use_navigation, settings::use_settings};
use widgets::{button::Button, fields::Checkbox, status::Alert};

use crate::{
    figures::Figures,
    sorting::{Order, SortBy},
};

#[component]
pub fn Triage(figures: Figures, roll: Memo<Roll>, order: Memo<Order>) -> impl IntoView {
    let navigation = use_navigation();
    let settings = use_settings();
    let basis = move || {
        let roll = roll.read();
        Some(format!("{} As of {}.", roll.coverage()?, settings.moment(roll.as_of?)))
    };
    let sort = move |by_attention: bool| {
        let word = if by_attention { "" } else { "name" };
        navigation.replace(&navigation.link_here(|params| params.with("sort", word).without("reverse")));
    };
    let failure = move |error: ApiError| {
        view! { <Alert title="The reading of figures stopped" cause=error.to_string() on_retry=move || figures.try_again() /> }
    };
    view! {
        <div class="panel-head">
            <div class="triage">
                <p class="finding-sentence">{move || roll.read().headline()}</p>
                <p class="note">{basis}</p>
            </div>
            <div class="actions">
                <Show when=move || roll.read().has_gaps() && figures.given_up.read().is_none()>
                    <Button class="small" on_click=move || figures.try_again()>
                        "Try again"
                    </Button>
                </Show>
                <Checkbox label="Attention first" checked=move || order.read().by == SortBy::Attention on_change=sort />
            </div>
        </div>
        {move || figures.given_up.get().map(failure)}
    }
}
