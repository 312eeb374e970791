//! The open cards of Fruxon's reviewer. A model wrote their words, so they stay plain text.

use api::{
    excerpt::{excerpt, excerpt_of},
    ids::Id,
    order::InOrder,
    reviewer::{CardSource, CardStatus, ReviewCard, Severity},
};
use leptos::prelude::*;
use model::{
    authoring::{access::Action, view::PromptView},
    format::counted,
    review::cards::Instruction,
    route::{AgentPage, Params},
};
use parts::{
    loaded::PageLimit,
    reviewer::{QuietFailure, SeverityBadge, WhereReviewerIsOn},
};
use state::{agent::use_agent, drafts::use_access, navigation::use_navigation, queries, query::use_query};
use widgets::{
    button::Button,
    message_text::PlainText,
    status::{Badge, Tone},
};

/// Each card takes a request for its conversations, and room above the queue.
const CARDS_AT_ONCE: usize = 4;
const MOST_LINKS: usize = 30;
const LONGEST_TITLE: usize = 300;

#[component]
pub fn Cards() -> impl IntoView {
    view! {
        <WhereReviewerIsOn let:_settings>
            <OpenCards />
        </WhereReviewerIsOn>
    }
}

#[component]
fn OpenCards() -> impl IntoView {
    let agent = use_agent();
    let query = use_query(move || Some(queries::review::cards(&agent.id())));
    let cards = Memo::new(move |_| {
        let rank =
            |card: &ReviewCard| Severity::KNOWN.iter().position(|known| *known == card.severity).unwrap_or(usize::MAX);
        Some(query.data()?.iter().cloned().in_order_of(rank))
    });
    let total = move || cards.read().as_ref().map_or(0, Vec::len);
    let more_shown = RwSignal::from(use_navigation().remembered::<ArcRwSignal<usize>>("more cards"));
    let wanted = move || CARDS_AT_ONCE + more_shown.get();
    view! {
        <QuietFailure query what="The cards of Fruxon's reviewer" />
        <Show when=move || cards.read().as_ref().is_some_and(Vec::is_empty)>
            <p class="note">"Fruxon's reviewer has no open cards."</p>
        </Show>
        <Show when=move || total() != 0>
            <section class="panel" aria-labelledby="cards-title">
                <div class="panel-head">
                    <h2 id="cards-title">
                        {move || format!("Fruxon's reviewer has {}", counted(total(), "open card"))}
                    </h2>
                    <p class="note">
                        "The reviewer is a model, and these are its words. They cover any window and revision."
                    </p>
                </div>
                <PageLimit list=query what="cards" />
                <div class="review-cards">
                    <For
                        each=move || cards.get().into_iter().flatten().take(wanted())
                        key=|card| format!("{card:?}")
                        let:card
                    >
                        <Card card />
                    </For>
                </div>
                <Show when=move || wanted() < total()>
                    <div class="list-foot">
                        <Button on_click=move || *more_shown.write() += CARDS_AT_ONCE>"Show more cards"</Button>
                    </div>
                </Show>
            </section>
        </Show>
    }
}

#[component]
fn Card(card: ReviewCard) -> impl IntoView {
    let title = excerpt_of(card.title.as_deref().unwrap_or("Untitled card"), LONGEST_TITLE);
    let instruction = Instruction::of(&card);
    let proposal = match (&instruction, card.patch.advice_markdown) {
        (Some(Instruction { text, replaces: None }), _) => Some(("It would add", text.clone())),
        (Some(Instruction { text, .. }), _) => Some(("It would replace a passage with", text.clone())),
        (None, advice) => advice.map(|advice| ("It advises", advice)),
    };
    let proposal = match proposal {
        Some((label, text)) => view! {
            <div class="proposal">
                <p class="note">{label}</p>
                <PlainText text />
            </div>
        }
        .into_any(),
        None => view! { <p class="note">"It proposes no text for the prompt. The Fruxon console shows the rest."</p> }
            .into_any(),
    };
    view! {
        <div class="review-card" role="group" aria-label=title.clone()>
            <div class="inline">
                <SeverityBadge severity=card.severity />
                {(card.status == CardStatus::Recurring)
                    .then(|| view! { <Badge label=card.status.label() tone=Tone::Warn /> })}
            </div>
            <h3 dir="auto">{title.clone()}</h3>
            {card.summary.map(|text| view! { <PlainText text /> })}
            {proposal}
            <Sources card=card.id />
            {instruction.map(|instruction| view! { <ApplyToDraft instruction /> })}
        </div>
    }
}

#[component]
fn Sources(card: Id) -> impl IntoView {
    let agent = use_agent();
    let query = use_query(move || Some(queries::review::sources(&agent.id(), &card)));
    let link = move |(number, source): (usize, &CardSource)| {
        let unit = source.unit.as_ref()?;
        let page = unit.topic_id.clone().map(AgentPage::Topic).or(unit.run_ids.first().cloned().map(AgentPage::Run))?;
        let name = source.participant_display_name.as_deref().map_or(format!("Conversation {number}"), excerpt);
        let href = agent.link(page, &Params::default());
        Some(view! {
            <a href=href title=unit.summary.as_deref().map(excerpt) dir="auto">
                {name}
            </a>
        })
    };
    let links = move || {
        let sources = query.data()?;
        let mut links: Vec<_> = (1..).zip(&sources.evidence).filter_map(link).collect();
        let gone = Some(sources.evidence.len() - links.len()).filter(|gone| *gone > 0);
        let unlisted = Some(links.len().saturating_sub(MOST_LINKS)).filter(|unlisted| *unlisted > 0);
        links.truncate(MOST_LINKS);
        Some(view! {
            <p class="card-sources note">
                <span>{format!("Seen in {}:", counted(sources.evidence.len(), "conversation"))}</span>
                {links}
                {unlisted.map(|more| view! { <span>{format!("{more} more in the console")}</span> })}
                {gone
                    .map(|gone| {
                        view! {
                            <span>{format!("and {} that Fruxon no longer keeps", counted(gone, "conversation"))}</span>
                        }
                    })}
            </p>
        })
    };
    view! {
        <QuietFailure query what="Its conversations" />
        {links}
    }
}

#[component]
fn ApplyToDraft(instruction: Instruction) -> impl IntoView {
    let agent = use_agent();
    let access = use_access();
    let navigation = use_navigation();
    let apply =
        move || navigation.go_with(&agent.link(AgentPage::Prompt, &PromptView::EDITOR.query()), instruction.clone());
    view! {
        <div class="inline">
            <Button class="small" once=true unavailable=move || !access.allows(Action::Edit) on_click=apply>
                "Apply to draft"
            </Button>
            <span class="note">
                {move || access.why_off(Action::Edit).unwrap_or("It opens the editor, and saves nothing.".into())}
            </span>
        </div>
    }
}
