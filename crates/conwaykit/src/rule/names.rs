//! The rules that people call by name.

/// Each rule with its names, in lower case and with only letters and digits kept.
pub(super) const NAMED: [(&str, &[&str]); 36] = [
    ("B3/S23", &["life", "conway", "conwaylife", "conwayslife", "gameoflife", "conwaysgameoflife"]),
    ("B36/S23", &["highlife"]),
    ("B2/S", &["seeds"]),
    ("B3678/S34678", &["daynight", "dayandnight"]),
    ("B3/S012345678", &["lifewithoutdeath", "lwod", "flakes", "inkspot"]),
    ("B1357/S1357", &["replicator"]),
    ("B1357/S02468", &["fredkin"]),
    ("B36/S125", &["2x2"]),
    ("B34/S34", &["34life"]),
    ("B357/S1358", &["amoeba"]),
    ("B4678/S35678", &["anneal"]),
    ("B0123478/S01234678", &["antilife"]),
    ("B345/S4567", &["assimilation"]),
    ("B378/S235678", &["coagulations"]),
    ("B3/S45678", &["coral"]),
    ("B35678/S5678", &["diamoeba"]),
    ("B3/S023", &["dotlife"]),
    ("B37/S23", &["drylife"]),
    ("B3/S238", &["eightlife"]),
    ("B3/S12", &["flock"]),
    ("B1/S1", &["gnarl"]),
    ("B38/S238", &["honeylife"]),
    ("B2-a/S12", &["justfriends"]),
    ("B2/S0", &["livefreeordie"]),
    ("B345/S5", &["longlife"]),
    ("B3/S13", &["lowlife"]),
    ("B3/S12345", &["maze"]),
    ("B3/S1234", &["mazectric"]),
    ("B368/S245", &["morley", "move"]),
    ("B38/S23", &["pedestrianlife"]),
    ("B357/S238", &["pseudolife"]),
    ("B234/S", &["serviettes", "persianrug", "persianrugs"]),
    ("B3678/S235678", &["stains"]),
    ("B3/S2-i34q", &["tlife"]),
    ("B5678/S45678", &["vote"]),
    ("B45678/S2345", &["walledcities"]),
];

/// The notation for a name, whatever its case, spaces and punctuation.
pub(super) fn look_up(name: &str) -> Option<&'static str> {
    let key = name.to_ascii_lowercase().replace([' ', '-', '_', '&', '\'', '’'], "");
    NAMED.iter().find(|(_, names)| names.contains(&key.as_str())).map(|entry| entry.0)
}
