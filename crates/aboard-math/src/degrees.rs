//! Trigonometry in degrees.

/// Sine and cosine. Reducing in degrees, which is exact, keeps right angles and many whole turns free of error.
#[inline]
pub(crate) fn sin_cos(degrees: f64) -> (f64, f64) {
    if degrees.abs() <= 45.0 {
        return libm::sincos(degrees.to_radians());
    }
    let within_turn = degrees % 360.0;
    let quarters = libm::round(within_turn / 90.0);
    let (sin, cos) = libm::sincos((within_turn - 90.0 * quarters).to_radians());
    match quarters as i32 & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// The angle of the point `(x, y)`.
#[inline]
pub(crate) fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x).to_degrees()
}

/// The same direction within (-180, 180].
#[inline]
pub(crate) fn wrap(degrees: f64) -> f64 {
    match degrees % 360.0 {
        angle if angle > 180.0 => angle - 360.0,
        angle if angle <= -180.0 => angle + 360.0,
        // Adding zero turns -0 into 0, which an inspector would show with its sign.
        angle => angle + 0.0,
    }
}

/// `degrees` plus the whole turns that bring it nearest to `target`.
pub(crate) fn wind_toward(degrees: f64, target: f64) -> f64 {
    degrees + 360.0 * libm::round((target - degrees) / 360.0)
}
