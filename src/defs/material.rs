//! What a beam can be made of, and the section that turns that into beam values. `docs/building.md` lists the figures.

use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BeamMaterial {
    Road,
    Wood,
    Steel,
    Aluminium,
    Rope,
    Spring,
}

pub(crate) struct MaterialProperties {
    /// Pa.
    pub youngs_modulus: f64,
    /// kg/m³.
    pub density: f64,
    /// Pa.
    pub yield_stress: f64,
    pub ultimate_stress: f64,
    /// m², for a beam that gives none.
    pub default_area: f64,
    /// $/kg.
    pub price: f64,
}

impl BeamMaterial {
    pub const ALL: [Self; 6] = [Self::Road, Self::Wood, Self::Steel, Self::Aluminium, Self::Rope, Self::Spring];

    pub fn name(self) -> &'static str {
        ["road", "wood", "steel", "aluminium", "rope", "spring"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = if name.eq_ignore_ascii_case("aluminum") { "aluminium" } else { name };
        Self::ALL.into_iter().find(|material| material.name().eq_ignore_ascii_case(name))
    }

    pub fn properties(self) -> MaterialProperties {
        let [youngs_modulus, density, yield_stress, ultimate_stress, default_area, price] = match self {
            // A timber deck. Its joints, not its planks, limit its strength.
            Self::Road => [8e9, 600.0, 4e6, 4.5e6, 0.05, 1.0],
            Self::Wood => [11e9, 500.0, 30e6, 32e6, 0.004, 1.0],
            Self::Steel => [200e9, 7_850.0, 250e6, 400e6, 0.001, 2.0],
            Self::Aluminium => [69e9, 2_700.0, 240e6, 290e6, 0.001, 6.0],
            Self::Rope => [2e9, 1_100.0, 150e6, 150e6, 0.0005, 5.0],
            // A coil, taken as a bar of the same outside diameter.
            Self::Spring => [10e6, 1_000.0, 6e6, 8e6, 0.005, 4.0],
        };
        MaterialProperties { youngs_modulus, density, yield_stress, ultimate_stress, default_area, price }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Section {
    pub material: BeamMaterial,
    /// m².
    pub area: f64,
    /// m⁴. `None` is the material's default.
    pub second_moment: Option<f64>,
}

impl Section {
    /// A buckled beam snaps once it is this share of its spawn length.
    pub const SNAP_LENGTH_RATIO: f32 = 0.9;

    /// kg, for a length in m.
    pub fn mass(&self, length: f64) -> f64 {
        self.material.properties().density * self.area * length
    }

    /// N/m: E A / L.
    pub fn stiffness(&self, length: f64) -> f64 {
        self.material.properties().youngs_modulus * self.area / length
    }

    /// N·s/m: half the critical damping of the beam's own axial vibration, which is the same at any length.
    pub fn damping(&self) -> f64 {
        let MaterialProperties { youngs_modulus, density, .. } = self.material.properties();
        self.area * (youngs_modulus * density).sqrt() / 2.0
    }

    /// N: Euler's π² E I / L², for a column with pinned ends.
    pub fn buckling_load(&self, length: f64) -> f64 {
        let second_moment = self.second_moment.unwrap_or(match self.material {
            BeamMaterial::Rope => 0.0,
            // It is taken to run on a guide.
            BeamMaterial::Spring => f64::INFINITY,
            // A round tube with a wall t of a tenth of its radius r has A = 2π r t and I = A r² / 2.
            _ => 10.0 * self.area * self.area / (4.0 * PI),
        });
        PI * PI * self.material.properties().youngs_modulus * second_moment / (length * length)
    }
}

/// The two parts of the mass of a node on beams that have a material, in kg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MassParts {
    /// Its `nodeWeight`, or 0 if none is written.
    pub own: f32,
    /// Half of each of those beams.
    pub of_beams: f32,
}
