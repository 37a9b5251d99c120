//! Charts, as SVG that stands alone: colours and type are attributes, and text takes the page's colour.

mod axis;
mod intervals;
mod lines;
mod stacked;

pub use axis::{Axis, Rule};
pub use intervals::{IntervalChart, IntervalRow};
pub use lines::{Line, LineChart};
pub use stacked::{Bar, StackedBars};

use leptos::prelude::*;

/// Okabe and Ito's palette, which stays distinct under colour blindness, with grey for black.
pub const PALETTE: [&str; 8] = ["#0072b2", "#56b4e9", "#009e73", "#d55e00", "#e69f00", "#cc79a7", "#999999", "#f0e442"];

pub const WIDTH: f64 = 720.0;

/// About how wide a label is, since the server cannot measure type.
pub fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * 7.0
}

/// `title` is for those who cannot see it. Put its table beside it.
#[component]
pub fn Chart(#[prop(into)] title: String, height: f64, children: Children) -> impl IntoView {
    view! {
        <div class="chart" tabindex="0" role="group" aria-label=title.clone()>
            <svg
                xmlns="http://www.w3.org/2000/svg"
                viewBox=format!("0 0 {WIDTH} {height}")
                role="img"
                aria-label=title.clone()
                font-family="system-ui, sans-serif"
                font-size="13"
                fill="currentColor"
            >
                {children()}
            </svg>
        </div>
    }
}

/// Tells apart the series that come after the palette has run out.
fn dashes(series: usize) -> Option<&'static str> {
    (series >= PALETTE.len()).then_some("5 3")
}

/// A key to `names` in the palette's order, from `left` at the top. Also gives its height.
pub fn legend(names: &[String], left: f64) -> (AnyView, f64) {
    let (mut x, mut y) = (left, 0.0);
    let entries = names.iter().zip(PALETTE.iter().cycle()).enumerate().map(|(number, (name, &colour))| {
        let width = text_width(name) + 30.0;
        if x + width > WIDTH {
            (x, y) = (left, y + 22.0);
        }
        x += width;
        view! {
            <path d=format!("M{} {}h13", x - width, y + 8.0) stroke=colour stroke-width="12" stroke-dasharray=dashes(number) />
            <text x={x - width + 17.0} y={y + 13.0}>{name.clone()}</text>
        }
    });
    (entries.collect_view().into_any(), y + 30.0)
}
