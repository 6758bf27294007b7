(* The total of w fair dice of s sides is a step law with coprime faces, and has the familiar moments. *)

From Corner Require Export Steps.

Section Dice.
Variable s : nat.
Hypothesis sides : (2 <= s)%nat.

Let s_ge_2 : 2 <= rat s := rat_le 2 s sides.

Lemma dice_S w total :
  dice (S w) s total = sum s (fun k => if S k <=? total then dice w s (total - S k) else 0) * / rat s.
Proof. reflexivity. Qed.

Lemma dice_nonneg w : forall total, 0 <= dice w s total.
Proof.
  induction w as [|w IH]; intro total; [simpl; destruct (total =? 0); lra|].
  rewrite dice_S. apply Qmult_le_0_compat; [|apply Qinv_le_0_compat; lra].
  apply sum_nonneg. intros. destruct (_ <=? _); [apply IH|lra].
Qed.

Lemma dice_pos_S w total k : (k < s)%nat -> 0 < dice w s total -> 0 < dice (S w) s (S k + total).
Proof.
  intros Hk H. rewrite dice_S. apply Qlt_shift_div_l; [lra|]. rewrite Qmult_0_l.
  eapply Qlt_le_trans; [|apply term_le_sum with (k := k); [|assumption]].
  - cbv beta. rewrite leb_correct by lia. now replace (S k + total - S k)%nat with total by lia.
  - intros. destruct (_ <=? _); [apply dice_nonneg|lra].
Qed.

Lemma all_ones_pos w : 0 < dice w s w.
Proof. induction w; [reflexivity|]. apply (dice_pos_S w w 0); [lia|assumption]. Qed.

(* The expectation of f at the total, taken one die at a time. *)
Fixpoint roll (w : nat) (f : nat -> Q) : Q :=
  match w with
  | O => f O
  | S others => sum s (fun k => roll others (fun total => f (S k + total)%nat)) * / rat s
  end.

Lemma dice_roll w :
  forall count f, (w * s < count)%nat -> sum count (fun total => dice w s total * f total) == roll w f.
Proof.
  induction w as [|w IH]; intros count f Hcount; [now apply sum_select|]. cbn [roll].
  rewrite (sum_ext _ _ (fun total =>
    sum s (fun k => (if S k <=? total then dice w s (total - S k) else 0) * f total) * / rat s))
    by (intros; rewrite dice_S, sum_scale_r; ring).
  rewrite sum_scale_r, sum_swap. apply Qmult_comp; [|reflexivity]. apply sum_ext. intros k Hk.
  replace count with (S k + (count - S k))%nat by lia. rewrite sum_split, sum_zero, Qplus_0_l.
  - rewrite <- (IH (count - S k)%nat) by lia. apply sum_ext. intros total _.
    rewrite leb_correct by lia. now replace (S k + total - S k)%nat with total by lia.
  - intros. rewrite leb_correct_conv by lia. ring.
Qed.

Lemma expect_roll w f : (1 <= w)%nat -> expect (w * s) (dice w s) f == roll w f.
Proof.
  intro Hw. rewrite <- (dice_roll w (S (w * s))), sum_first by lia.
  setoid_replace (dice w s 0) with 0; [unfold expect, sum_1_to; ring|].
  destruct w; [lia|]. rewrite dice_S, sum_zero by reflexivity. ring.
Qed.

Lemma sum_quadratic n a b c :
  sum n (fun k => a * rat (S k) ^ 2 + b * rat (S k) + c) ==
  rat n * (a * (rat n + 1) * (2 * rat n + 1) / 6 + b * (rat n + 1) / 2 + c).
Proof. induction n; cbn [sum]; [rewrite rat_0|rewrite IHn, rat_S]; field. Qed.

Definition dice_mean (w : nat) : Q := rat w * (rat s + 1) / 2.
Definition dice_variance (w : nat) : Q := rat w * (rat s ^ 2 - 1) / 12.

Lemma roll_quadratic w : forall f a b c, (forall k, f k == a * rat k ^ 2 + b * rat k + c) ->
  roll w f == a * (dice_variance w + dice_mean w ^ 2) + b * dice_mean w + c.
Proof.
  induction w as [|w IH]; intros f a b c Hf; cbn [roll].
  - unfold dice_variance, dice_mean. rewrite Hf, rat_0. field.
  - rewrite (sum_ext _ _ (fun k => a * rat (S k) ^ 2 + (b + 2 * a * dice_mean w) * rat (S k) +
                                   (a * (dice_variance w + dice_mean w ^ 2) + b * dice_mean w + c))).
    + rewrite sum_quadratic. unfold dice_variance, dice_mean. rewrite rat_S. field. lra.
    + intros k _. rewrite (IH _ a (b + 2 * a * rat (S k)) (a * rat (S k) ^ 2 + b * rat (S k) + c)); [ring|].
      intro. rewrite Hf, rat_add. ring.
Qed.

Variable w : nat.
Hypothesis some_dice : (1 <= w)%nat.

Lemma dice_step_law : step_law (w * s) (dice w s).
Proof.
  split; [intros; apply dice_nonneg|].
  transitivity (expect (w * s) (dice w s) (fun _ => 1)); [apply sum_ext; intros; ring|].
  rewrite (expect_roll w _ some_dice), (roll_quadratic w _ 0 0 1); intros; ring.
Qed.

(* The totals w and w + 1 both occur. *)
Lemma dice_coprime : coprime_faces (w * s) (dice w s).
Proof.
  intros g divides. apply Nat.divide_1_r, (Nat.divide_add_cancel_r g w); apply divides; (split; [nia|]).
  - apply all_ones_pos.
  - rewrite Nat.add_1_r. destruct w as [|others]; [lia|]. apply (dice_pos_S others others 1 sides), all_ones_pos.
Qed.

Lemma mean_of_dice : mean (w * s) (dice w s) == dice_mean w.
Proof. unfold mean. rewrite (expect_roll w _ some_dice), (roll_quadratic w _ 0 1 0); intros; ring. Qed.

Lemma variance_of_dice : variance (w * s) (dice w s) == dice_variance w.
Proof.
  unfold variance. rewrite (expect_roll w _ some_dice), (roll_quadratic w _ 1 (-2 * dice_mean w) (dice_mean w ^ 2)).
  - ring.
  - intro. rewrite mean_of_dice. ring.
Qed.

Let w_ge_1 := rat_ge_1 w some_dice.

Lemma A_of_dice : A (w * s) (dice w s) == rat w * (rat s + 1) / (2 * rat w * (rat s + 1) - 2).
Proof. unfold A. rewrite mean_of_dice. unfold dice_mean. field. split; nra. Qed.

Lemma B_of_dice :
  B (w * s) (dice w s) == - (9 * (rat w * (rat s + 1)) - rat s - 5) / (6 * (rat w * (rat s + 1)) - 6).
Proof.
  unfold B. rewrite mean_of_dice, variance_of_dice. unfold dice_mean, dice_variance. field. repeat split; nra.
Qed.

End Dice.
