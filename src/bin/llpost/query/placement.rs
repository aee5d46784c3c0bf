//! Where the boxes and the arrows of a picture go, from left to right.

use layout::core::base::Orientation;
use layout::core::format::RenderBackend;
use layout::core::geometry::{Point, Position};
use layout::core::style::{LineStyleKind, StyleAttr};
use layout::std_shapes::shapes::{self, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

const GAP_BETWEEN_COLUMNS: f64 = 70.0;
const GAP_BETWEEN_ROWS: f64 = 16.0;

/// It joins two different boxes, given by their positions.
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub is_dashed: bool,
}

/// Draws the arrows, and returns the centre of each box.
pub fn place(sizes: &[Point], arrows: &[Arrow], canvas: &mut dyn RenderBackend) -> Vec<Point> {
    if sizes.is_empty() || !can_untangle(sizes, arrows) {
        return in_columns(sizes, arrows, canvas);
    }
    let mut graph = for_engine(sizes, arrows);
    graph.do_it(false, false, false, canvas);
    graph
        .iter_nodes()
        .take(sizes.len())
        .map(|node| graph.pos(node).center())
        .collect()
}

/// The engine's time grows with the cube of the boxes and of the columns that arrows cross, and it recurses.
fn can_untangle(sizes: &[Point], arrows: &[Arrow]) -> bool {
    const MOST_PIECES: usize = 400;
    if sizes.len() + arrows.len() > MOST_PIECES {
        return false;
    }
    let mut graph = for_engine(sizes, arrows);
    graph.to_valid_dag();
    graph.dag.recompute_node_ranks();
    let columns: Vec<usize> = graph.iter_nodes().map(|node| graph.dag.level(node)).collect();
    sizes.len()
        + arrows
            .iter()
            .map(|arrow| columns[arrow.from].abs_diff(columns[arrow.to]))
            .sum::<usize>()
        <= MOST_PIECES
}

fn for_engine(sizes: &[Point], arrows: &[Arrow]) -> VisualGraph {
    let mut graph = VisualGraph::new(Orientation::LeftToRight);
    let element = |size: Point| {
        let gaps = Point::new(GAP_BETWEEN_COLUMNS, GAP_BETWEEN_ROWS);
        let plain = Element::create(
            ShapeKind::new_box(""),
            StyleAttr::simple(),
            Orientation::LeftToRight,
            size,
        );
        Element {
            pos: Position::new(Point::zero(), size, Point::zero(), gaps),
            ..plain
        }
    };
    let nodes: Vec<_> = sizes.iter().map(|&size| graph.add_node(element(size))).collect();
    for arrow in arrows {
        let line_style = if arrow.is_dashed {
            LineStyleKind::Dashed
        } else {
            LineStyleKind::Normal
        };
        graph.add_edge(
            shapes::Arrow {
                line_style,
                ..shapes::Arrow::simple("")
            },
            nodes[arrow.from],
            nodes[arrow.to],
        );
    }
    graph
}

/// Puts each box one column to the right of the first box that points at it. Arrows may pass behind boxes.
fn in_columns(sizes: &[Point], arrows: &[Arrow], canvas: &mut dyn RenderBackend) -> Vec<Point> {
    let mut columns: Vec<Option<usize>> = vec![None; sizes.len()];
    for arrow in arrows {
        let next = *columns[arrow.from].get_or_insert(0) + 1;
        columns[arrow.to].get_or_insert(next);
    }
    let width = sizes.iter().map(|size| size.x).fold(0.0, f64::max) + 2.0 * GAP_BETWEEN_COLUMNS;
    let mut heights = vec![0.0; sizes.len()];
    let centre = |(column, size): (Option<usize>, &Point)| {
        let column = column.unwrap_or(0);
        heights[column] += size.y + GAP_BETWEEN_ROWS;
        Point::new(column as f64 * width, heights[column])
    };
    let centres: Vec<Point> = columns.into_iter().zip(sizes).map(centre).collect();
    let beside =
        |node: usize, side: f64, gap: f64| centres[node].add(Point::new(side * (sizes[node].x / 2.0 + gap), 0.0));
    for &Arrow { from, to, is_dashed } in arrows {
        let curve = [
            (beside(from, 1.0, 0.0), beside(from, 1.0, GAP_BETWEEN_COLUMNS)),
            (beside(to, -1.0, GAP_BETWEEN_COLUMNS), beside(to, -1.0, 0.0)),
        ];
        canvas.draw_arrow(&curve, is_dashed, (false, true), &StyleAttr::simple(), None, "");
    }
    centres
}
