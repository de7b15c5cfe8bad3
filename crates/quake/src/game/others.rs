//! The games whose `.map` files look like Quake's, and are not built.

/// Each sign is a list of patterns, parted by spaces.
pub(crate) struct OtherGame {
    pub name: &'static str,
    /// What follows `// Game:` in an editor's header, with `-` for each space.
    pub headers: &'static str,
    /// Whether its maps name WADs. If not, their textures are in folders, and flags follow each side.
    pub has_wads: bool,
    /// In a map with no header, any one of these tells the game.
    pub textures: &'static str,
    pub classes: &'static str,
}

/// The first that fits is the one.
pub(crate) const OTHER_GAMES: [OtherGame; 3] = [
    OtherGame {
        name: "Quake III",
        headers: "quake-3% quake3% quake-iii% quake-live",
        has_wads: false,
        textures: "common/% base_floor/% base_wall/% gothic_%",
        classes: "misc_portal_% target_position team_ctf_%",
    },
    OtherGame {
        name: "Quake II",
        headers: "quake-2% quake2% quake-ii% daikatana d-day% digital-paintball% heretic-2 kingpin \
            quetoo sof soldier-of-fortune",
        has_wads: false,
        textures: "%",
        classes: "func_areaportal item_armor_jacket monster_gunner monster_infantry monster_soldier% \
            target_goal target_help weapon_chaingun weapon_hyperblaster",
    },
    OtherGame {
        name: "Hexen II",
        headers: "hexen-2% hexen2% hexen-ii%",
        has_wads: true,
        textures: "",
        classes: "art_healthboost art_tomeofpower art_torch item_mana_% monster_archer% monster_golem_% \
            monster_imp_% monster_medusa_% monster_werejaguar puzzle_piece wp_weapon%",
    },
];
