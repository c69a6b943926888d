# Local polynomial fits of the motorcycle data, by locfit at the data points.
# Writes locfit.json: Rscript locfit.R
suppressMessages(library(locfit))
mcycle <- MASS::mcycle
# Left out: "trwt", whose fits are not those of the kernel (1 - u^2)^3.
kernels <- c(gaussian = "gauss", boxcar = "rect", triangular = "tria", epanechnikov = "epan",
             biweight = "bisq", tricube = "tcub")
h <- 6.05  # Times have one decimal, so no point lies on the edge of a window.
rows <- seq(1, nrow(mcycle), by = 6)

one_fit <- function(kernel, degree, weighted) {
  mcycle$w <- if (weighted) 1 + seq_len(nrow(mcycle)) %% 3 else 1
  fit <- locfit(accel ~ lp(times, nn = 0, h = h, deg = degree), data = mcycle, weights = w,
                kern = kernels[[kernel]], ev = dat())
  # locfit's Gaussian is exp(-(2.5 u)^2 / 2).
  list(kernel = kernel, degree = degree, weighted = weighted,
       bandwidth = if (kernel == "gaussian") h / 2.5 else h,
       fitted = predict(fit, where = "fitp")[rows], df = fit$dp[["df1"]])
}

cases <- rbind(expand.grid(kernel = names(kernels), degree = 0:3, weighted = FALSE),
               expand.grid(kernel = c("gaussian", "tricube"), degree = 0:3, weighted = TRUE))
fits <- unname(Map(one_fit, as.character(cases$kernel), cases$degree, cases$weighted))
jsonlite::write_json(list(locfit = format(packageVersion("locfit")), rows = rows - 1, fits = fits),
                     "locfit.json", digits = I(14), auto_unbox = TRUE)
