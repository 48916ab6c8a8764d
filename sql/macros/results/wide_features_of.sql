-- The rows of the view `wide_features`, from a table such as `problem_features`.
CREATE OR REPLACE MACRO wide_features_of(features) AS TABLE
FROM (
    SELECT problem, problem AS ranked_problem, owner, feature, value
    FROM query_table(features) WHERE feature_set = 'ela'
) PIVOT (
    any_value(value) FOR feature IN (
        'ela_meta.lin_simple.adj_r2', 'ela_meta.lin_simple.intercept',
        'ela_meta.lin_simple.coef.min', 'ela_meta.lin_simple.coef.max',
        'ela_meta.lin_simple.coef.max_by_min', 'ela_meta.lin_w_interact.adj_r2',
        'ela_meta.quad_simple.adj_r2', 'ela_meta.quad_simple.cond',
        'ela_meta.quad_w_interact.adj_r2', 'pca.expl_var.cov_x', 'pca.expl_var.cor_x',
        'pca.expl_var.cov_init', 'pca.expl_var.cor_init', 'pca.expl_var_PC1.cov_x',
        'pca.expl_var_PC1.cor_x', 'pca.expl_var_PC1.cov_init', 'pca.expl_var_PC1.cor_init',
        'nbc.nn_nb.sd_ratio', 'nbc.nn_nb.mean_ratio', 'nbc.nn_nb.cor', 'nbc.dist_ratio.coeff_var',
        'nbc.nb_fitness.cor', 'disp.ratio_mean_02', 'disp.ratio_mean_05', 'disp.ratio_mean_10',
        'disp.ratio_mean_25', 'disp.ratio_median_02', 'disp.ratio_median_05',
        'disp.ratio_median_10', 'disp.ratio_median_25', 'disp.diff_mean_02', 'disp.diff_mean_05',
        'disp.diff_mean_10', 'disp.diff_mean_25', 'disp.diff_median_02', 'disp.diff_median_05',
        'disp.diff_median_10', 'disp.diff_median_25', 'ic.h_max', 'ic.eps_s', 'ic.eps_max',
        'ic.eps_ratio', 'ic.m0', 'ela_distr.skewness', 'ela_distr.kurtosis',
        'ela_distr.number_of_peaks', 'ela_level.mmce_lda_10', 'ela_level.mmce_qda_10',
        'ela_level.lda_qda_10', 'ela_level.mmce_lda_25', 'ela_level.mmce_qda_25',
        'ela_level.lda_qda_25', 'ela_level.mmce_lda_50', 'ela_level.mmce_qda_50',
        'ela_level.lda_qda_50'
    )
);
