# Write seeded, simulated inputs and R's results on them into data/, for test_equals_r.py.
#
#     apt-get install r-bioc-limma r-bioc-preprocesscore
#     cd tests/core/r_reference && Rscript write_expected.R

suppressPackageStartupMessages({
  library(limma)
  library(preprocessCore)
  library(splines)
})
set.seed(1)
dir.create("data", showWarnings = FALSE)

write_table <- function(table, name) {
  table <- as.data.frame(table)
  is_double <- vapply(table, is.double, logical(1))
  table[is_double] <- lapply(table[is_double], signif, digits = 11)
  write.table(table, file.path("data", paste0(name, ".tsv")), sep = "\t", quote = FALSE, col.names = NA)
}

# Preprocessing: 60 genes with 1 to 4 probes, each in 4 replicate features, on 4 arrays. Intensities
# are exponential signal plus normal background, rounded so that there are ties.
genes <- sprintf("gene%02d", 1:60)
probe_genes <- rep(genes, times = rep(1:4, 15))
probes <- sprintf("probe%03d", seq_along(probe_genes))
features <- data.frame(mirna = rep(probe_genes, each = 4), probe = rep(probes, each = 4))
signal <- (rexp(60, 1 / 40) * rbinom(60, 1, 0.6) * 8^rbinom(60, 1, 0.2))[match(features$mirna, genes)]
intensity <- sapply(c(a = 1, b = 1.3, c = 0.8, d = 1.1), function(gain) {
  round(gain * (signal * exp(rnorm(nrow(features), 0, 0.2)) + rnorm(nrow(features), 50, 5)), 1)
})
write_table(cbind(features, intensity), "input_intensity")

keep_names <- function(values) `dimnames<-`(values, dimnames(intensity))
normalised <- keep_names(normalize.quantiles(intensity))
write_table(normalised, "normalize_quantiles")
corrected <- keep_names(rma.background.correct(intensity))
write_table(corrected, "rma_background_correct")

incomplete <- intensity[1:80, ]
incomplete[sample(length(incomplete), 12)] <- NA
write_table(incomplete, "input_incomplete")
write_table(normalizeQuantiles(incomplete), "normalizeQuantiles")

summarise_features <- function(values) {
  probe_medians <- subColSummarizeMedian(log2(values), features$probe)
  # In preprocessCore 1.60, the variant without "Log" returns column medians and does not polish.
  `colnames<-`(subColSummarizeMedianpolishLog(2^probe_medians, probe_genes), colnames(intensity))
}
write_table(summarise_features(normalised), "rma")
write_table(summarise_features(normalize.quantiles(corrected)), "rma_with_background")

# Linear models: 100 genes, 3 groups in each of 3 subjects, with inverse chi-square variances.
targets <- data.frame(
  group = rep(c("A", "B", "C"), each = 3), subject = rep(c("x", "y", "z"), 3), row.names = paste0("s", 1:9)
)
noise <- matrix(rnorm(900), 100) * sqrt(0.05 * 5 / rchisq(100, 5))
group_effects <- matrix(rnorm(300) * rbinom(300, 1, 0.2), 100)[, rep(1:3, each = 3)]
subject_effects <- matrix(rnorm(300, 0, 0.3), 100)[, rep(1:3, 3)]
expression <- round(runif(100, 4, 14) + group_effects + subject_effects + noise, 3)
dimnames(expression) <- list(sprintf("gene%03d", 1:100), rownames(targets))
write_table(targets, "input_targets")
write_table(expression, "input_expression")

run_limma <- function(formula, name) {
  design <- model.matrix(formula, targets)
  contrasts <- makeContrasts(
    first = groupB - groupA, second = groupC - groupB, pooled = (groupB + groupC) / 2 - groupA,
    levels = design
  )
  fit <- eBayes(contrasts.fit(lmFit(expression, design), contrasts))
  write_table(
    data.frame(
      log2_fold_change = fit$coefficients, t = fit$t, p = fit$p.value,
      fdr = apply(fit$p.value, 2, p.adjust, "BH"), F = fit$F, F_p = fit$F.p.value,
      moderated_sd = sqrt(fit$s2.post), prior_df = fit$df.prior, prior_variance = fit$s2.prior
    ),
    name
  )
}
run_limma(~ 0 + group, "limma_unpaired")
run_limma(~ 0 + group + subject, "limma_paired")

# The shared statistics, from base R.
polish <- medpolish(expression, trace.iter = FALSE)
write_table(cbind(polish$residuals, row_effect = polish$row, overall = polish$overall), "medpolish")
write_table(prcomp(t(expression))$x[, 1:5], "prcomp")
write_table(cbind(p = apply(expression, 1, function(row) t.test(row[1:3], row[4:9])$p.value)), "t_test")

points <- data.frame(mean = rowMeans(expression), sd = apply(expression, 1, sd))
knots <- quantile(points$mean, seq(0, 1, length.out = 5))
spline <- lm(sd ~ ns(mean, knots = knots[2:4], Boundary.knots = knots[c(1, 5)]), points)
grid <- data.frame(mean = seq(knots[1], knots[5], length.out = 101))
write_table(cbind(grid, sd = predict(spline, grid)), "natural_spline")

packages <- c("base", "limma", "preprocessCore")
write_table(cbind(version = sapply(packages, function(name) format(packageVersion(name)))), "versions")
