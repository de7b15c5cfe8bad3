macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// A kind of diagnostic. `docs/diagnostics.md` says what each means and what to do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $(#[doc = $name] $variant,)*
        }

        impl Code {
            /// The stable name of each, in order.
            pub const NAMES: &[&str] = &[$($name),*];
        }
    };
}

impl From<Code> for &'static str {
    fn from(code: Code) -> Self {
        Code::NAMES[code as usize]
    }
}

codes! {
    // Any level
    Usage = "usage",
    Unreadable = "unreadable",
    CannotWrite = "cannot-write",
    Limit = "limit",
    DeniedWarnings = "denied-warnings",
    NothingDrawn = "nothing-drawn",
    MissingTexture = "missing-texture",
    // Doom maps
    NoMap = "no-map",
    Syntax = "syntax",
    EmptyMap = "empty-map",
    ZeroLengthLine = "zero-length-line",
    MissingSide = "missing-side",
    MissingSector = "missing-sector",
    RejectSize = "reject-size",
    RejectEffects = "reject-effects",
    StaleReject = "stale-reject",
    Polyobject = "polyobject",
    FastScroller = "fast-scroller",
    SplitLine = "split-line",
    LostAngle = "lost-angle",
    StaleNodes = "stale-nodes",
    ExtendedNodes = "extended-nodes",
    LargeBlockmap = "large-blockmap",
    VanillaOverflow = "vanilla-overflow",
    VanillaGlitch = "vanilla-glitch",
    NoViews = "no-views",
    Demos = "demos",
    // Quake and Half-Life
    EarlierStage = "earlier-stage",
    Leak = "leak",
    SealedGap = "sealed-gap",
    Bsp2 = "bsp2",
    BadBrush = "bad-brush",
    DuplicateBrush = "duplicate-brush",
    BadSide = "bad-side",
    BadTextureAxes = "bad-texture-axes",
    MissingWad = "missing-wad",
    UnknownGame = "unknown-game",
    OtherGame = "other-game",
    LongName = "long-name",
    BadFrame = "bad-frame",
    OmittedLayer = "omitted-layer",
    AbsolutePath = "absolute-path",
    Quote = "quote",
    Brace = "brace",
    LongValue = "long-value",
    BadOrigin = "bad-origin",
    Unsupported = "unsupported",
    MixedContents = "mixed-contents",
    SecondWorld = "second-world",
    MissingModel = "missing-model",
    EngineLimit = "engine-limit",
    IdleHint = "idle-hint",
    HarmfulHint = "harmful-hint",
    StalePortals = "stale-portals",

    // Light
    NoLight = "no-light",
    BadValue = "bad-value",
    UnknownKey = "unknown-key",
    MissingTarget = "missing-target",
    LightInWall = "light-in-wall",
    IdleLight = "idle-light",
    TooManyStyles = "too-many-styles",
    StaleLit = "stale-lit",
    // Meshes
    OutsideFile = "outside-file",
    MissingMaterial = "missing-material",
    BadMaterial = "bad-material",
    UndrawnMaterial = "undrawn-material",
    UnknownStatement = "unknown-statement",
    NoArea = "no-area",
    // From `check`
    Check = "check",
    Structure = "structure",
    Changed = "changed",
    NoNodes = "no-nodes",
    BadSeg = "bad-seg",
    WrongSide = "wrong-side",
    Concave = "concave",
    Bounds = "bounds",
    OpenSubsector = "open-subsector",
    BadPartner = "bad-partner",
    WrongSector = "wrong-sector",
    SlimeTrail = "slime-trail",
    Blockmap = "blockmap",
    Hidden = "hidden",
    Hole = "hole",
    StrayFace = "stray-face",
    BadFace = "bad-face",
    Texture = "texture",
    NotSolid = "not-solid",
    InvisibleWall = "invisible-wall",
    Contents = "contents",
    Snag = "snag",
    Extent = "extent",
    Entity = "entity",
}
