# Writes density.json. Run from this folder: Rscript density.R
set.seed(1)
samples <- list(
  normal = signif(rnorm(200), 8),
  lognormal = signif(rlnorm(300), 8),
  two_peaks = signif(c(rnorm(100, -2, 0.3), rnorm(150, 1)), 8),
  small = signif(rnorm(12), 8),
  rounded = round(rnorm(300, 70, 12)),
  coarse = round(rnorm(500) * 2) / 2
)
line <- lapply(samples, function(x) {
  at <- seq(min(x), max(x), length.out = 7)
  h <- bw.nrd0(x)
  w <- seq_along(x) / mean(seq_along(x))
  list(
    x = x, at = at, nrd0 = h, sj = bw.SJ(x, nb = 1e5, tol = 1e-7),
    pdf = ks::kde(x, h = h, eval.points = at, binned = FALSE)$estimate,
    weighted = ks::kde(x, h = h, w = w, eval.points = at, binned = FALSE)$estimate
  )
})
X <- signif(cbind(rnorm(80), rexp(80, 0.1)), 8)
plane <- list(
  X = X, h = c(0.4, 3),
  pdf = ks::kde(X, H = diag(c(0.4, 3)^2), eval.points = X[1:10, ], binned = FALSE)$estimate
)
jsonlite::write_json(list(line = line, plane = plane), "density.json", digits = I(15), auto_unbox = TRUE)
