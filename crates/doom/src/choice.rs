//! Which formats a map's nodes are written in.

use drova_formats::doom::MapFormat;
use drova_formats::doom::nodes::NodeFormat::{
    Deep, GlV2, GlV5, Vanilla, Xgl2, Xgl3, Xgln, Xnod, Zgl2, Zgl3, Zgln, Znod,
};
use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_report::{Diagnostic, Limit};

use crate::limits::first_broken;
use crate::rounding::Exact;
use crate::{MapFault, Options, Target};

/// The normal nodes and then the GL nodes, of those that the map is to have.
pub(crate) fn round(
    exact: &Exact<'_>,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Nodes>, MapFault> {
    let Options { target, nodes: asked, gl, .. } = *options;
    let is_udmf = exact.level.format == MapFormat::Udmf;
    let listed =
        if is_udmf { std::slice::from_ref(&options.udmf_formats) } else { &options.binary_formats };
    if let Some(&format) = listed.iter().flatten().find(|format| is_udmf && !format.is_extended()) {
        return Err(MapFault::Udmf(format));
    }
    if listed.iter().any(|formats| !formats.is_empty()) {
        let fit = |formats: &Vec<_>| first_to_fit(exact, formats, options, warnings).transpose();
        return listed.iter().filter_map(fit).collect();
    }
    if is_udmf && asked.map_or(target == Some(Target::Vanilla), |format| !format.is_extended()) {
        return Err(MapFault::Udmf(asked.unwrap_or(Vanilla)));
    }
    // ZNODES holds one tree, and ZDoom's GL nodes need no others.
    let normal: &[_] = match (asked, target) {
        (Some(format), _) if format.is_gl() && format.is_extended() => &[],
        (Some(_), _) if is_udmf && gl => &[],
        (Some(format), _) if !format.is_gl() => &[format],
        _ if is_udmf => &[],
        (Some(GlV2), _) | (_, Some(Target::Vanilla)) => &[Vanilla],
        (_, Some(Target::Zdoom)) => &[Xnod],
        _ => &[Vanilla, Xnod],
    };
    let normal = first_to_fit(exact, normal, options, warnings)?;
    let closed: &[_] = match (asked, normal.as_ref().map(|nodes| nodes.format).or(asked)) {
        (Some(format), _) if format.is_gl() => &[format],
        _ if normal.is_some() && !gl => &[],
        (_, Some(Vanilla)) => &[GlV2, GlV5],
        (_, Some(Deep)) => &[GlV5],
        (_, Some(Znod)) => &[Zgln, Zgl2, Zgl3],
        _ => &[Xgln, Xgl2, Xgl3],
    };
    let closed = first_to_fit(exact, closed, options, warnings)?;
    Ok(normal.into_iter().chain(closed).collect())
}

fn first_to_fit(
    exact: &Exact<'_>,
    formats: &[NodeFormat],
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Nodes>, MapFault> {
    let reader = options.target.unwrap_or(Target::Vanilla);
    let (mut rounded, mut outgrown) = (None::<Nodes>, None);
    for &format in formats {
        // A tree with too many segs is not rounded just to find that out.
        let segs = Limit::new("segs", exact.tree.pieces().len(), reader.max_records());
        if format == Vanilla && segs.is_broken() {
            outgrown = Some((format, segs));
            continue;
        }
        let reused = rounded.take().filter(|_| format.is_gl());
        let nodes = Nodes { format, ..reused.unwrap_or_else(|| exact.round(format)) };
        let Some(limit) = first_broken(reader.format_limits(format, exact.level, &nodes)) else {
            // Any port that reads one of ZDoom's formats reads the next.
            if let Some((old, limit)) = outgrown.filter(|(old, _)| !old.is_extended()) {
                let message = format!(
                    "it has {limit} for {old} nodes, so it gets {format} nodes, which need a modern port"
                );
                warnings.push(Diagnostic::warning("extended-nodes", message));
            }
            return Ok(Some(nodes));
        };
        (rounded, outgrown) = (Some(nodes), Some((format, limit)));
    }
    let Some((format, limit)) = outgrown else { return Ok(None) };
    let holder = match format {
        Vanilla if options.nodes.is_none() => {
            return Err(MapFault::Limit { limit, holder: Some(Target::Boom) });
        }
        Vanilla if options.nodes == Some(Vanilla) => Xnod,
        Vanilla | GlV2 => GlV5,
        _ if format.is_compressed() => Zgl3,
        _ => Xgl3,
    };
    Err(MapFault::Format { limit, format, holder })
}
