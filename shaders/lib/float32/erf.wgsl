// The polynomials of real/erf.wgsl in float32. The second holds up to 10.5.

const T_ERF_TERMS = 5u;
const T_ERFC_TERMS = 10u;

const T_ERF_COEFFICIENTS = array<f32, 15>(
  0.0047190827, -0.026757732, 0.112828314, -0.37612608, 1.1283791,
  -0.0002698481, 0.0011838429, 0.00082895224, -0.014004444, 0.04636868, -0.09547156, 0.13987894, -0.14658296,
  0.09530626, 0.53700346);

fn T_erf_coefficient(k: u32) -> T { return T_ERF_COEFFICIENTS[k]; }
