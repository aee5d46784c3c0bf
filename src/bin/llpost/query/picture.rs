//! A graph as DOT, or as a ready SVG.

use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use llpost::UseKind;

use super::names::shorten;
use super::placement::{self, Arrow};

pub struct Node {
    /// It holds no control characters.
    pub label: String,
    pub is_kernel: bool,
    pub is_root: bool,
    pub is_dead: bool,
    pub is_recursive: bool,
    pub is_data: bool,
    pub is_declared: bool,
}

#[derive(Clone)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: UseKind,
    pub line: u32,
}

pub struct Picture {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub note: Option<String>,
}

const LONGEST_LABEL: usize = 36;
const FONT_SIZE: f64 = 12.0;
const CHARACTER_WIDTH: f64 = 0.61 * FONT_SIZE;
const BOX_HEIGHT: f64 = 26.0;
const INK: &str = "#37474f";
const RECURSIVE_INK: &str = "#c62828";

/// What a box looks like, and what that means.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    meaning: &'static str,
    fill: &'static str,
}

const KERNEL: Look = Look {
    meaning: "kernel",
    fill: "#ffd54f",
};
const ROOT: Look = Look {
    meaning: "other root",
    fill: "#ffecb3",
};
const FUNCTION: Look = Look {
    meaning: "function",
    fill: "#d6e9f8",
};
const DATA: Look = Look {
    meaning: "variable",
    fill: "#d5edd0",
};
const DECLARED: Look = Look {
    meaning: "declared",
    fill: "#ffffff",
};
const DEAD: Look = Look {
    meaning: "dead",
    fill: "#dddddd",
};

impl Node {
    fn look(&self) -> Look {
        match self {
            Self { is_dead: true, .. } => DEAD,
            Self { is_kernel: true, .. } => KERNEL,
            Self { is_root: true, .. } => ROOT,
            Self { is_declared: true, .. } => DECLARED,
            Self { is_data: true, .. } => DATA,
            _ => FUNCTION,
        }
    }

    /// Its marks in words, for those who cannot go by colour.
    fn classes(&self) -> String {
        let marks = [
            (self.is_kernel, "kernel"),
            (self.is_root, "root"),
            (self.is_dead, "dead"),
            (self.is_recursive, "recursive"),
        ];
        marks
            .iter()
            .filter(|(has, _)| *has)
            .map(|(_, mark)| *mark)
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn short_label(&self) -> String {
        shorten(&self.label, LONGEST_LABEL)
    }
}

fn box_width(label: &str) -> f64 {
    label.chars().count() as f64 * CHARACTER_WIDTH + 16.0
}

fn xml(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// A DOT string. Graphviz also reads entities in labels.
fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    )
}

impl Picture {
    pub fn dot(&self) -> String {
        let mut dot = "digraph uses {\n  rankdir=LR;\n  node [shape=box, fontname=monospace];\n".to_owned();
        dot.extend(self.note.iter().map(|note| format!("  label={};\n", quoted(note))));
        for (id, node) in self.nodes.iter().enumerate() {
            let style = if node.is_dead { "filled,dashed" } else { "filled" };
            let border = if node.is_recursive {
                format!(", color=\"{RECURSIVE_INK}\", penwidth=2")
            } else {
                String::new()
            };
            let (label, tooltip, fill, classes) = (
                quoted(&node.short_label()),
                quoted(&node.label),
                node.look().fill,
                node.classes(),
            );
            dot += &format!(
                "  n{id} [label={label}, tooltip={tooltip}, class=\"{classes}\", style=\"{style}\", fillcolor=\"{fill}\"{border}];\n"
            );
        }
        for Edge { from, to, kind, .. } in &self.edges {
            let style = if *kind == UseKind::Call { "" } else { ", style=dashed" };
            dot += &format!("  n{from} -> n{to} [tooltip=\"{}\"{style}];\n", kind.name());
        }
        dot + "}\n"
    }

    pub fn svg(&self) -> String {
        const MARGIN: f64 = 12.0;
        let mut canvas = Canvas::default();
        let centres = self.lay_out(&mut canvas);
        for (node, centre) in self.nodes.iter().zip(centres) {
            canvas.node(node, centre);
        }
        let (low, high) = canvas.bounds.unwrap_or((Point::zero(), Point::zero()));
        self.legend(&mut canvas, Point::new(low.x, high.y + BOX_HEIGHT + MARGIN));

        let (low, high) = canvas.bounds.unwrap_or((low, high));
        let (x, y, width, height) = (
            low.x - MARGIN,
            low.y - MARGIN,
            high.x - low.x + 2.0 * MARGIN,
            high.y - low.y + 2.0 * MARGIN,
        );
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"{x:.0} {y:.0} {width:.0} {height:.0}\" \
             font-family=\"monospace\" font-size=\"{FONT_SIZE}\">\n\
             <defs><marker id=\"tip\" markerWidth=\"8\" markerHeight=\"6\" refX=\"8\" refY=\"3\" orient=\"auto\">\
             <path d=\"M0 0L8 3L0 6z\" fill=\"{INK}\"/></marker></defs>\n\
             <rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" fill=\"white\"/>\n{}</svg>\n",
            canvas.body
        )
    }

    /// Draws the edges, and returns where the nodes go.
    fn lay_out(&self, canvas: &mut Canvas) -> Vec<Point> {
        // Of several kinds of use between two symbols one arrow is enough, and the red border shows a call of itself.
        let mut edges: Vec<&Edge> = self.edges.iter().filter(|edge| edge.from != edge.to).collect();
        edges.sort_by_key(|edge| (edge.from, edge.to, edge.kind != UseKind::Call));
        edges.dedup_by_key(|edge| (edge.from, edge.to));
        let arrow = |edge: &&Edge| Arrow {
            from: edge.from,
            to: edge.to,
            is_dashed: edge.kind != UseKind::Call,
        };
        let sizes: Vec<Point> = self
            .nodes
            .iter()
            .map(|node| Point::new(box_width(&node.short_label()), BOX_HEIGHT))
            .collect();
        placement::place(&sizes, &edges.iter().map(arrow).collect::<Vec<_>>(), canvas)
    }

    fn legend(&self, canvas: &mut Canvas, start: Point) {
        let looks = [KERNEL, ROOT, FUNCTION, DATA, DECLARED, DEAD]
            .into_iter()
            .filter(|look| self.nodes.iter().any(|node| node.look() == *look));
        let recursive = self.nodes.iter().any(|node| node.is_recursive).then_some((
            Look {
                meaning: "recursive",
                ..FUNCTION
            },
            true,
        ));
        let mut x = start.x;
        for (look, is_recursive) in looks.map(|look| (look, false)).chain(recursive) {
            canvas.labelled_box(
                look.meaning,
                look,
                is_recursive,
                Point::new(x + box_width(look.meaning) / 2.0, start.y),
            );
            x += box_width(look.meaning) + 8.0;
        }
        canvas.caption("solid: call; dashed: other use", Point::new(x, start.y));
        self.note
            .iter()
            .for_each(|note| canvas.caption(note, Point::new(start.x, start.y + BOX_HEIGHT + 4.0)));
    }
}

/// Takes only the arrows from the layout engine, whose own boxes and text could not be styled or measured as we need.
#[derive(Default)]
struct Canvas {
    body: String,
    bounds: Option<(Point, Point)>,
}

impl Canvas {
    fn include(&mut self, point: Point) {
        let (low, high) = self.bounds.unwrap_or((point, point));
        self.bounds = Some((
            Point::new(low.x.min(point.x), low.y.min(point.y)),
            Point::new(high.x.max(point.x), high.y.max(point.y)),
        ));
    }

    fn node(&mut self, node: &Node, centre: Point) {
        self.body += &format!("<g class=\"{}\"><title>{}</title>", node.classes(), xml(&node.label));
        self.labelled_box(&node.short_label(), node.look(), node.is_recursive, centre);
        self.body += "</g>\n";
    }

    fn labelled_box(&mut self, label: &str, look: Look, is_recursive: bool, centre: Point) {
        let width = box_width(label);
        let (x, y) = (centre.x - width / 2.0, centre.y - BOX_HEIGHT / 2.0);
        [Point::new(x, y), Point::new(x + width, y + BOX_HEIGHT)]
            .into_iter()
            .for_each(|corner| self.include(corner));
        let (ink, weight) = if is_recursive { (RECURSIVE_INK, 2.5) } else { (INK, 1.0) };
        let dashes = if look == DEAD { " stroke-dasharray=\"4 3\"" } else { "" };
        self.body += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{BOX_HEIGHT}\" rx=\"5\" fill=\"{}\" stroke=\"{ink}\" stroke-width=\"{weight}\"{dashes}/>\
             <text x=\"{:.1}\" y=\"{:.1}\" text-anchor=\"middle\">{}</text>",
            look.fill,
            centre.x,
            centre.y + FONT_SIZE / 3.0,
            xml(label)
        );
    }

    fn caption(&mut self, text: &str, start: Point) {
        self.include(Point::new(start.x + box_width(text), start.y + FONT_SIZE));
        self.body += &format!(
            "\n<text x=\"{:.1}\" y=\"{:.1}\" fill=\"{INK}\">{}</text>\n",
            start.x,
            start.y + FONT_SIZE / 3.0,
            xml(text)
        );
    }
}

impl RenderBackend for Canvas {
    /// The path is a start and its control point, and then pairs of a control point and an end.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        dashed: bool,
        (at_start, at_end): (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        // An edge that closes a cycle is laid out backwards.
        let path: Vec<(Point, Point)> = if at_start && !at_end {
            path.iter().rev().map(|&(a, b)| (b, a)).collect()
        } else {
            path.to_vec()
        };
        let mut curve = String::new();
        for (position, &(first, second)) in path.iter().enumerate() {
            let [a, b] = [first, second].map(|point| format!("{:.1} {:.1}", point.x, point.y));
            curve += &match position {
                0 => format!("M{a}C{b}"),
                1 => format!(" {a} {b}"),
                _ => format!("S{a} {b}"),
            };
            self.include(if position == 0 { first } else { second });
        }
        let dashes = if dashed { " stroke-dasharray=\"5 4\"" } else { "" };
        self.body +=
            &format!("<path d=\"{curve}\" fill=\"none\" stroke=\"{INK}\"{dashes} marker-end=\"url(#tip)\"/>\n");
    }

    fn draw_rect(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>, _: Option<ClipHandle>) {}

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
