(* Every statement of Statement.v, as a theorem. *)

From Corner Require Import Values Statement Existence Shares Dice Evaluation.

(** * Any step law *)

Theorem stationary_exists : stationary_exists_statement.
Proof. exact board_has_stationary. Qed.

Theorem stationary_unique : stationary_unique_statement.
Proof. exact shares_unique. Qed.

Theorem opposite_squares : opposite_squares_statement.
Proof. exact @opposite_sum. Qed.

Theorem jail_share : jail_share_statement.
Proof. exact @jail_exact. Qed.

Theorem upper_bound : upper_bound_statement.
Proof. intros n d p pi t given. exact (upper_error given t). Qed.

Theorem single_squares : single_squares_statement.
Proof. intros n d p pi t i given. exact (square_errors given t i). Qed.

Theorem tau_below_one : tau_below_one_statement.
Proof. exact @tau_eventually_below_one. Qed.

Theorem upper_limit : upper_limit_statement.
Proof. exact upper_converges. Qed.

(** * Fair dice *)

Theorem dice_law : dice_law_statement.
Proof. intros w s Hw Hs. split; [now apply dice_step_law|now apply dice_coprime]. Qed.

Theorem dice_constants : dice_constants_statement.
Proof. intros w s Hw Hs. split; [rewrite A_of_dice, Qmult_assoc by assumption; reflexivity|now apply B_of_dice]. Qed.

Theorem dice_stationary_exists : dice_stationary_exists_statement.
Proof. intros w s n Hw Hs Hboard. now apply stationary_exists, dice_law. Qed.

Theorem dice_jail_share : dice_jail_share_statement.
Proof.
  intros w s n pi Hw Hs Hboard Hpi. destruct (dice_law w s Hw Hs).
  apply (jail_share n (w * s)%nat (dice w s)). unfold setting. auto.
Qed.

Lemma upper_tends_to_eq d p limit limit' : upper_tends_to d p limit -> limit == limit' -> upper_tends_to d p limit'.
Proof. intros H E epsilon He. destruct (H epsilon He) as [N HN]. exists N. intros. rewrite <- E. auto. Qed.

Theorem dice_upper_limit : dice_upper_limit_statement.
Proof.
  intros w s Hw Hs. destruct (dice_law w s Hw Hs).
  eapply upper_tends_to_eq; [now apply upper_limit|now apply A_of_dice].
Qed.

Theorem conjecture : conjecture_statement.
Proof.
  intros w Hw. eapply upper_tends_to_eq; [apply dice_upper_limit; lia|].
  pose proof (rat_ge_1 w Hw). change (rat 6) with 6. field. lra.
Qed.

(** * markovq's output *)

Theorem computed_4_1d2 : computed_4_1d2_statement.
Proof. split; [reflexivity|]. apply is_stationary_sound; [split; [lia|now exists 1%nat]|now vm_compute]. Qed.

Theorem computed_40_2d6 : computed_40_2d6_statement.
Proof. split; [reflexivity|]. apply is_stationary_sound; [split; [lia|now exists 10%nat]|now vm_compute]. Qed.
