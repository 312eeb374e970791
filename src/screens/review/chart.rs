//! Conversations, hand-offs and dead ends over time.

use std::sync::Arc;

use api::reliability::Window;
use leptos::prelude::*;
use model::{
    chart::plot::{Chart, Measure},
    format::count,
    reliability::{series::Series, view::with_window},
    review::conversations::ConversationSeries,
};
use parts::{
    chart::{Cursor, Reading, SharedSeries, Swatch, TimeChart},
    loaded::Pending,
};
use state::{agent::use_agent, navigation::use_navigation, queries, query::use_query, settings::use_settings};
use widgets::status::{Notice, Tone};

use crate::page::use_page;

const MEASURES: [Measure; 3] = [Measure::Conversations, Measure::HandOffs, Measure::DeadEnds];

#[component]
pub fn ConversationChart() -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let settings = use_settings();
    let query = use_query(move || queries::review::conversations(&agent.id(), &page.scope_params.read()));
    let shown = Signal::derive(move || query.data()?.as_ref().clone().ok());
    let refusal =
        move || Some(view! { <Notice tone=Tone::Warn text=query.data()?.as_ref().clone().err()?.to_string() /> });
    let unit = move || Some(slots_of(&*shown.get()?).unit(settings.zone()));
    let total = move |measure: Measure| {
        view! {
            <span class="reading">
                <Swatch measure />
                {measure.label()}
                <span class="value">{move || shown.get()?.total(measure).map(count)}</span>
            </span>
        }
    };
    view! {
        <section class="panel review-chart" aria-labelledby="conversations-title">
            <div class="panel-head">
                <h2 id="conversations-title">"Conversations " <span class="note">{unit}</span></h2>
                <div class="legend note">{MEASURES.map(total)}</div>
            </div>
            <Pending query what="the chart" lines=5 />
            {refusal}
            <Show when=move || shown.read().is_some()>
                <div class="charts">
                    <div class="chart">
                        <Canvas shown />
                    </div>
                    <MarkingsKey shown />
                </div>
            </Show>
        </section>
    }
}

fn slots_of(series: &ConversationSeries) -> &Series {
    series.as_ref()
}

#[component]
fn Canvas(shown: Signal<Option<Arc<ConversationSeries>>>) -> impl IntoView {
    let agent = use_agent();
    let navigation = use_navigation();
    let zoom = move |window: Window| navigation.go(&navigation.link_here(|query| with_window(query, window)));
    let open = move |index: usize| {
        let Some(shown) = shown.get_untracked() else { return };
        let series = slots_of(&shown);
        series.slots.get(index).into_iter().for_each(|slot| zoom(series.clipped(slot)));
    };
    let cursor = Cursor::new(
        Signal::derive(move || Some(shown.get()? as SharedSeries)),
        Memo::new(move |_| shown.read().is_some()),
        Callback::new(open),
        Callback::new(zoom),
    );
    // Comparing two plots would cost more than drawing one.
    let plot =
        Memo::new_with_compare(move |_| shown.get().map(|shown| (shown.plot(), shown as SharedSeries)), |_, _| true);
    let readings = move |index: usize| {
        let reading =
            |measure: Measure| Some(view! { <Reading measure value=count(shown.get()?.value(measure, index)?) /> });
        match MEASURES.into_iter().map(reading).collect::<Option<Vec<_>>>() {
            Some(readings) => readings.into_any(),
            None => view! { <p class="note">"Fruxon had not begun to count"</p> }.into_any(),
        }
    };
    view! {
        <TimeChart
            chart=Chart::Conversations
            cursor
            plot
            deploys=use_query(move || Some(queries::agents::deploys(&agent.id())))
            readings
            numbers_hint="Its totals are above it."
            enter_hint="Enter reviews that period."
        />
    }
}

#[component]
fn MarkingsKey(shown: Signal<Option<Arc<ConversationSeries>>>) -> impl IntoView {
    let settings = use_settings();
    let uncounted = move || {
        let from = settings.moment(shown.get()?.counted_from?);
        Some(view! { <span class="key-summarized">"Not counted before " {from}</span> })
    };
    let partial = move || {
        let text = slots_of(&*shown.get()?).partial_note()?;
        Some(view! { <span class="key-partial">{text}</span> })
    };
    view! {
        <div class="chart-key">
            <span>"This chart covers all revisions"</span>
            {uncounted}
            {partial}
        </div>
    }
}
