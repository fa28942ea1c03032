//! The rules that people call by name.

/// Each rule with its names, in lower case and with only letters and digits kept.
pub(super) const NAMED: [(&str, &[&str]); 58] = [
    ("B3/S23", &["life", "conway", "conwaylife", "conwayslife", "gameoflife", "conwaysgameoflife"]),
    ("B36/S23", &["highlife"]),
    ("B2/S", &["seeds"]),
    ("B3678/S34678", &["daynight", "dayandnight"]),
    ("B3/S012345678", &["lifewithoutdeath", "lwod", "flakes", "inkspot"]),
    ("B1357/S1357", &["replicator"]),
    ("B1357/S02468", &["fredkin"]),
    ("B36/S125", &["2x2"]),
    ("B34/S34", &["34life"]),
    ("B3/S234iw", &["alife"]),
    ("B357/S1358", &["amoeba"]),
    ("B4678/S35678", &["anneal"]),
    ("B0123478/S01234678", &["antilife"]),
    ("B345/S4567", &["assimilation"]),
    ("B378/S235678", &["coagulations"]),
    ("B3/S45678", &["coral"]),
    ("B35678/S5678", &["diamoeba"]),
    ("B3-n/S23", &["dlife"]),
    ("B3/S023", &["dotlife"]),
    ("B37/S23", &["drylife"]),
    ("B3/S238", &["eightlife"]),
    ("B2i3ai4cei5c6c7/S2-ae3acein4-t5-aq6cei7c8", &["emitters"]),
    ("B3/S12", &["flock"]),
    ("B35eq7/S2-i34q", &["foglife"]),
    ("B34c6/S23-q", &["gemlife"]),
    ("B34ek5ak/S2-c34z", &["glidelife"]),
    ("B3-jknr4ity5ijk6i8/S23-a4city6c7c", &["glimmeringgarden"]),
    ("B1/S1", &["gnarl"]),
    ("B2in3/S123a", &["goatflock", "goats"]),
    ("B38/S238", &["honeylife"]),
    ("B2i3/S23-r", &["houselife"]),
    ("B3/S235i", &["ilife"]),
    ("B2-a/S12", &["justfriends"]),
    ("B34n/S23", &["klife"]),
    ("B2n3/S23-q", &["leaplife"]),
    ("B2-a3-i/S23-a", &["linea"]),
    ("B2/S0", &["livefreeordie"]),
    ("B345/S5", &["longlife"]),
    ("B3/S13", &["lowlife"]),
    ("B3/S12345", &["maze"]),
    ("B3/S1234", &["mazectric"]),
    ("B368/S245", &["morley", "move"]),
    ("B38/S23", &["pedestrianlife"]),
    ("B378/S012345678", &["plowworld"]),
    ("B357/S238", &["pseudolife"]),
    ("B2i34c/S2-i3", &["salad"]),
    ("B234/S", &["serviettes", "persianrug", "persianrugs"]),
    ("B367/S125678", &["slowblob"]),
    ("B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", &["snowflakes"]),
    ("B3/S1237", &["snowlife"]),
    ("B3678/S235678", &["stains"]),
    ("B3-nr/S2-i34-aij", &["taulife"]),
    ("B37/S2-i34q", &["tdrylife"]),
    ("B36/S2-i34q", &["thighlife"]),
    ("B3/S2-i34q", &["tlife"]),
    ("B3/S23-a5", &["travellingts", "travelingts"]),
    ("B5678/S45678", &["vote"]),
    ("B45678/S2345", &["walledcities"]),
];

/// The notation for a name, whatever its case, spaces and punctuation.
pub(super) fn look_up(name: &str) -> Option<&'static str> {
    let key = key_of(name);
    NAMED.iter().find(|(_, names)| names.contains(&key.as_str())).map(|entry| entry.0)
}

pub(super) fn key_of(name: &str) -> String {
    name.to_ascii_lowercase().replace([' ', '-', '_', '&', '\'', '’'], "")
}
