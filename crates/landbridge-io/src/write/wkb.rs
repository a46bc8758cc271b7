//! Shapes as the OGC's well-known binary, in little-endian order.

use crate::view::shape::{Line, Point, Shape, ShapeKind};

const POINT: u32 = 1;
const LINE_STRING: u32 = 2;
const POLYGON: u32 = 3;
const MULTI_LINE_STRING: u32 = 5;
const MULTI_POLYGON: u32 = 6;

/// Appends a shape as the type that its table declares. One with no geometry appends nothing.
pub fn append(shape: &Shape, kind: ShapeKind, out: &mut Vec<u8>) {
    match shape {
        Shape::Absent | Shape::Empty => {}
        Shape::Point(point) => {
            append_type(POINT, out);
            append_point(point, out);
        }
        Shape::Lines(lines) => {
            if kind != ShapeKind::Line {
                append_type(MULTI_LINE_STRING, out);
                append_count(lines.len(), out);
            }
            for line in lines {
                append_type(LINE_STRING, out);
                append_line(line, out);
            }
        }
        Shape::Polygons(polygons) => {
            append_type(MULTI_POLYGON, out);
            append_count(polygons.len(), out);
            for rings in polygons {
                append_type(POLYGON, out);
                append_count(rings.len(), out);
                rings.iter().for_each(|ring| append_line(ring, out));
            }
        }
    }
}

fn append_type(code: u32, out: &mut Vec<u8>) {
    const LITTLE_ENDIAN: u8 = 1;
    out.push(LITTLE_ENDIAN);
    out.extend(code.to_le_bytes());
}

fn append_count(count: usize, out: &mut Vec<u8>) {
    out.extend((count as u32).to_le_bytes());
}

fn append_point(point: &Point, out: &mut Vec<u8>) {
    out.extend(point.map(f64::to_le_bytes).as_flattened());
}

fn append_line(line: &Line, out: &mut Vec<u8>) {
    append_count(line.len(), out);
    line.iter().for_each(|point| append_point(point, out));
}
