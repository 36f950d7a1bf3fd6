# What each notebook may write. A run refuses to start if it would replace someone else's file.
# `experiments` are the frames of results.csv, in order. Any other frame goes to details.csv.
# A notebook may also write what stands under `all`, or under the name of one of its experiments.
all:
  tables: verdicts
  figures: findings verdicts
  files: results.csv details.csv run.json claims.csv verdicts_by_split.csv
second study:
  tables: generalisation kinds second_datasets
  figures: generalisation
  files: generalisation_by_split.csv generalisation_by_set.csv
01_csd_elm:
  experiments: [paper, timing, ablation, bundle, second study]
  tables: ablation bundle_accuracy bundle_f1 bundle_gmean stability table1_confusion table2_datasets
    table3_grids table4_accuracy table4_f1 table4_gmean table5_time wins
  figures: ablation gmean optimism time weights
02_fcm_elm:
  experiments: [paper, by L, by C, second study]
  tables: centres controls controls_gmean controls_means gains imbalance second_controls
    table1_confusion table2_datasets
    table3_gmean table4_f1 table5_auc
  figures: centres controls kept_rows roc roc_ridge sweep_nodes sweep_penalty
  files: controls_by_split.csv second_controls_by_split.csv
03_boosted_os_elm:
  experiments: [paper, lone learner, Liang, second study]
  tables: all_vote breakdowns controls cures datasets liang lone_accuracy lone_gmean luck table1
    second_controls table2 table3 unequal unequal_qr unweighted voters
  figures: boosting breakdown distance figure1 figure2 figure3 fragility lone_accuracy lone_gmean
    spectra unweighted
  files: controls_by_split.csv second_controls_by_split.csv
04_rotation_elm:
  experiments: [paper, controls, growth, forms, second study]
  tables: additions best controls forms outside_check overfitting published_agreement published_floor
    single_elms table1 table2 table3 table4 unseen
  figures: boundaries growth members published
  files: additions_by_split.csv controls_by_split.csv
05_conformal_elm:
  experiments: [paper, per class, transductive, controls, SVM votes, unsmoothed, rare, curves, stress,
    training time, growth, second study]
  tables: additions controls datasets errors per_class ranks rare_class reworked reworked_strict
    second_controls smallest_class svm_choices table1_error table2_size table3_size table4_time transductive
  figures: figure1_error figure2_size rare_class sets stress training_time
  files: additions_by_split.csv controls_by_split.csv second_controls_by_split.csv
06_head_to_head:
  experiments: [main, tuned, wide, general, trees]
  tables: coverage datasets general general_auc general_log_loss general_losses growth losses
    other_targets scores sets_ap sets_auc sets_gmean target tests_ap tests_auc tests_gmean tuned wide
    wins
  figures: general_time method ranks time wide wins
07_your_data:
  experiments: [comparison, sets]
  tables: classes columns confusion costs coverage importance notes per_class scores
  figures: calibration confusion costs coverage importance precision_recall time
  files: held_out.csv pipeline.joblib summary.txt
benchmark:
  tables: friedman ranks scores sets_ap sets_auc sets_gmean tests_ap tests_auc tests_gmean
  figures: ranks_ap ranks_auc ranks_gmean
