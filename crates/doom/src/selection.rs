//! Which maps a list of names and ranges means.

use crate::Error;

/// Orders names as people count, so that MAP100 follows MAP99 and E1M10 follows E1M9.
fn rank(name: &str) -> Vec<(usize, Vec<u8>)> {
    let name = name.trim().as_bytes().to_ascii_uppercase();
    let parts = name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    parts.map(|part| (if part[0].is_ascii_digit() { part.len() } else { 0 }, part.into())).collect()
}

/// What a name has before its first digit.
fn leading_letters(name: &str) -> String {
    name.trim().chars().take_while(|own| !own.is_ascii_digit()).collect::<String>().to_uppercase()
}

/// The places among `names` of those that are `wanted`, in order; or of all if none is. Of two maps with
/// one name, a name means the later, as in the game.
pub(crate) fn select(names: &[String], wanted: &[String]) -> Result<Vec<usize>, Error> {
    let find = |wanted: &str| names.iter().rposition(|name| name.eq_ignore_ascii_case(wanted));
    let mut is_chosen = vec![wanted.is_empty(); names.len()];
    // A map's own name may hold a comma or a dash.
    let parts = wanted
        .iter()
        .flat_map(|list| list.splitn(if find(list).is_some() { 1 } else { usize::MAX }, ','));
    for part in parts {
        let places: Vec<_> = match (find(part).or(find(part.trim())), part.split_once('-')) {
            (None, Some((first, last))) => {
                if leading_letters(first) != leading_letters(last) {
                    return Err(Error::BadRange(part.into()));
                }
                let range = rank(first)..=rank(last);
                (0..names.len()).filter(|&at| range.contains(&rank(&names[at]))).collect()
            }
            (place, _) => place.into_iter().collect(),
        };
        if places.is_empty() {
            return Err(Error::NoSuchMap { wanted: part.into(), present: names.into() });
        }
        places.into_iter().for_each(|at| is_chosen[at] = true);
    }
    Ok((0..names.len()).filter(|&at| is_chosen[at]).collect())
}
