//! Which formats a map's nodes are written in.

use drova_formats::doom::MapFormat;
use drova_formats::doom::nodes::NodeFormat::{
    Deep, GlV2, GlV5, Vanilla, Xgl2, Xgl3, Xgln, Xnod, Zgl2, Zgl3, Zgln,
};
use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_report::{Code, Diagnostic, Limit};

use crate::rounding::ExactTree;
use crate::{MapFault, Options, Target};

/// The normal nodes and then the GL nodes, of those that the map is to have. `kept` are those of
/// its old formats that it is to stay in.
pub(crate) fn round(
    exact: &ExactTree<'_>,
    kept: &[NodeFormat],
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Nodes>, MapFault> {
    let is_udmf = exact.level.format == MapFormat::Udmf;
    let listed =
        if is_udmf { std::slice::from_ref(&options.udmf_formats) } else { &options.binary_formats };
    let is_listed = listed.iter().any(|formats| !formats.is_empty());
    let asked = options.nodes.or((options.target == Some(Target::Vanilla)).then_some(Vanilla));
    let demanded = if is_listed { listed.concat() } else { Vec::from_iter(asked) };
    if let Some(format) = demanded.into_iter().find(|format| is_udmf && !format.is_extended()) {
        return Err(MapFault::Udmf(format));
    }
    let mut fit = |formats: &[NodeFormat]| first_to_fit(exact, formats, options, warnings);
    if is_listed {
        return listed.iter().filter_map(|formats| fit(formats).transpose()).collect();
    }
    let [old_normal, old_gl] =
        [false, true].map(|is_gl| kept.iter().copied().find(|format| format.is_gl() == is_gl));
    let normal = if kept.is_empty() || is_udmf {
        fit(&normal_formats(options, is_udmf))?
    } else {
        fit(old_normal.as_slice())?
    };
    let gl = match old_gl.or(old_normal.filter(|_| is_udmf)) {
        Some(old) => fit(zdoom_gl_formats(old))?,
        None => fit(&gl_formats(options, normal.as_ref().map(|nodes| nodes.format)))?,
    };
    Ok(normal.into_iter().chain(gl).collect())
}

/// ZDoom's GL formats that are packed like `format`, from the first that holds as much.
fn zdoom_gl_formats(format: NodeFormat) -> &'static [NodeFormat] {
    let all = if format.is_compressed() { &[Zgln, Zgl2, Zgl3] } else { &[Xgln, Xgl2, Xgl3] };
    &all[all.iter().position(|&own| own == format).unwrap_or(0)..]
}

/// Those to try in turn. ZNODES holds GL nodes alone, and ZDoom's GL nodes need no others.
fn normal_formats(options: &Options, is_udmf: bool) -> Vec<NodeFormat> {
    match (options.nodes, options.target) {
        (Some(format), _) if format.is_gl() && format.is_extended() => vec![],
        _ if is_udmf => vec![],
        (Some(format), _) if !format.is_gl() => vec![format],
        (Some(GlV2), _) | (_, Some(Target::Vanilla)) => vec![Vanilla],
        (_, Some(Target::Zdoom)) => vec![Xnod],
        _ => vec![Vanilla, Xnod],
    }
}

/// Those to try in turn, given the format of any normal nodes.
fn gl_formats(options: &Options, normal: Option<NodeFormat>) -> Vec<NodeFormat> {
    match (options.nodes, normal.or(options.nodes)) {
        (Some(format), _) if format.is_gl() => vec![format],
        _ if normal.is_some() && !options.gl => vec![],
        (_, Some(Vanilla)) => vec![GlV2, GlV5],
        (_, Some(Deep)) => vec![GlV5],
        (_, other) => zdoom_gl_formats(other.unwrap_or(Xnod)).into(),
    }
}

fn first_to_fit(
    exact: &ExactTree<'_>,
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
        let limits = reader.format_limits(format, exact.level, &nodes);
        let Some(limit) = limits.into_iter().find(Limit::is_broken) else {
            // Any port that reads one of ZDoom's formats reads the next.
            if let Some((old, limit)) = outgrown.filter(|(old, _)| !old.is_extended()) {
                let message = format!(
                    "it has {limit} for {old} nodes, so it gets {format} nodes, which need a modern port"
                );
                warnings.push(Diagnostic::warning(Code::ExtendedNodes, message));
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
