//! The headline ratios as an SVG bar chart.

use crate::table::Headline;

const LABELS: f64 = 480.0;
const BARS: f64 = 400.0;
const ROW: usize = 24;
const TOP: usize = 44;

pub(crate) fn draw(headlines: &[Headline]) -> String {
    let scale = BARS / headlines.iter().map(|row| row.ratio).fold(1.0, f64::max);
    let (width, bottom, even) = (LABELS + BARS + 60.0, TOP + ROW * headlines.len(), LABELS + scale);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="24" font-weight="bold">The peer's time divided by pool-core's. Past the dashed line, pool-core is faster.</text>
"##,
        bottom + 12
    );
    for (index, Headline { work, peer, ratio, .. }) in headlines.iter().enumerate() {
        let (top, length) = (TOP + ROW * index, ratio * scale);
        let (baseline, colour) = (top + 14, if *ratio >= 1.0 { "#2a7ab9" } else { "#d9822b" });
        svg += &format!(
            r##"<text x="{}" y="{baseline}" text-anchor="end">{work} <tspan fill="#666">vs {peer}</tspan></text>
<rect x="{LABELS}" y="{top}" width="{length:.0}" height="18" fill="{colour}"/>
<text x="{:.0}" y="{baseline}">{ratio:.2}</text>
"##,
            LABELS - 8.0,
            (LABELS + length).max(even) + 6.0,
        );
    }
    svg + &format!(
        r##"<path d="M{even:.0} {} V{bottom}" stroke="#222" stroke-dasharray="4 3"/>
</svg>
"##,
        TOP - 6
    )
}
