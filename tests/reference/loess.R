# Writes loess.json: Rscript loess.R
set.seed(1)
n <- 60
x <- signif(rlnorm(n), 6)
z <- signif(1000 * rnorm(n), 6)
u <- signif(runif(n), 6)
y <- signif(sin(2 * x) + z / 2000 + 0.2 * rt(n, 2), 6)
w <- signif(runif(n, 0.2, 3), 3)
data <- data.frame(x, z, u, rounded = round(x, 1), y, w)
new <- data.frame(x = c(-0.5, 0.33, 1, 2.5, 9), z = c(0, -800, 300, 2500, 10), u = 1:5 / 6)
new$rounded <- new$x

case <- function(columns, span, degree, weighted = FALSE, robust = 0) {
  data$case_weight <- if (weighted) w else 1
  fit <- loess(reformulate(columns, "y"), data, case_weight, span = span, degree = degree,
               family = if (robust) "symmetric" else "gaussian", iterations = robust + 1,
               surface = "direct", statistics = "exact")
  list(columns = I(columns), span = span, degree = degree, weighted = weighted, robust = robust,
       fitted = unname(fitted(fit)), predicted = unname(predict(fit, new)),
       df = fit$trace.hat, sigma = fit$s)
}

loess_cases <- list(
  case("x", 0.3, 0), case("x", 0.3, 1), case("x", 0.3, 2), case("x", 1, 1), case("x", 2.5, 2),
  case("rounded", 0.41, 2), case("x", 0.5, 1, weighted = TRUE), case("x", 0.5, 2, robust = 3),
  case("x", 0.5, 1, weighted = TRUE, robust = 2), case(c("x", "z"), 0.5, 1),
  case(c("x", "z"), 0.6, 2, weighted = TRUE), case(c("x", "z"), 0.7, 1, robust = 2),
  case(c("x", "z", "u"), 1.5, 2)
)

lowess_case <- function(column, span, robust) {
  fit <- lowess(data[[column]], y, f = span, iter = robust, delta = 0)
  list(column = column, span = span, robust = robust,
       fitted = fit$y[rank(data[[column]], ties.method = "first")])
}

lowess_cases <- list(
  lowess_case("x", 0.25, 0), lowess_case("x", 2 / 3, 3), lowess_case("rounded", 0.4, 3)
)

jsonlite::write_json(
  list(data = as.list(data), new = as.list(new), loess = loess_cases, lowess = lowess_cases),
  "loess.json", digits = I(15), auto_unbox = TRUE
)
