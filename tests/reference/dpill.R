# Writes dpill.json: Rscript dpill.R
set.seed(1)
case <- function(x, curve, sd) {
  x <- signif(x, 5)
  y <- signif(curve(x) + rnorm(length(x), 0, sd), 4)
  list(x = x, y = y, bandwidth = KernSmooth::dpill(x, y))
}

cases <- list(
  sine = case(runif(200), function(x) sin(4 * pi * x), 0.3),
  few = case(runif(50), function(x) sin(2 * pi * x), 0.2),
  bump = case(runif(500, -2, 2), function(x) x + 2 * exp(-16 * x^2), 0.4),
  even = case(1:150, function(x) exp(x / 50), 1),
  normal = case(rnorm(400), function(x) sin(2 * x), 0.5),
  rounded = case(round(runif(300, 0, 5), 1), function(x) cos(2 * x), 0.3)
)

jsonlite::write_json(cases, "dpill.json", digits = I(10), auto_unbox = TRUE)
