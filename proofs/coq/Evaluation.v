(* A test by evaluation that a list of shares is stationary. *)

From Coq Require Import List.
From Corner Require Export Balance.

Definition all_below (n : nat) (test : nat -> bool) : bool := forallb test (seq 0 n).

Lemma all_below_spec n test : all_below n test = true -> forall i, (i < n)%nat -> test i = true.
Proof. intros H i Hi. apply (proj1 (forallb_forall _ _) H), in_seq. lia. Qed.

(* Q's own sum multiplies the denominators, so that its numbers would grow to thousands of digits.
   The test therefore clears the denominators of the shares, and reduces those of the law. *)
Definition common_denominator (shares : list Q) : Z :=
  fold_right (fun share so_far => Z.lcm so_far (Zpos (Qden share))) 1%Z shares.

Definition is_stationary (n d : nat) (p : nat -> Q) (shares : list Q) : bool :=
  let scale := common_denominator shares in
  let weights := map (fun share => inject_Z (Qnum share * (scale / Zpos (Qden share)))) shares in
  let chances := map (fun k => Qred (p k)) (seq 0 (S d)) in
  let weight i := nth i weights 0 in
  (0 <? scale)%Z && Qeq_bool (sum n weight) (inject_Z scale) &&
  all_below n (fun j =>
    Qle_bool 0 (nth j shares 0) && Qeq_bool (weight j) (inject_Z scale * nth j shares 0) &&
    Qeq_bool (weight j) (inflow n d (fun k => nth k chances 0) weight j)).

Lemma transition_ext n d p p' i j :
  (forall k, (k <= d)%nat -> p k == p' k) -> transition n d p i j == transition n d p' i j.
Proof. intro H. apply sum_ext. intros. destruct (_ =? _); [now apply H|reflexivity]. Qed.

Lemma is_stationary_sound n d p shares :
  board n -> is_stationary n d p shares = true -> stationary n d p (fun i => nth i shares 0).
Proof.
  intro Hboard. unfold is_stationary. set (scale := common_denominator shares).
  generalize (map (fun share => inject_Z (Qnum share * (scale / Zpos (Qden share)))) shares). intro weights.
  set (chances := map _ _).
  assert (same_law : forall k, (k <= d)%nat -> nth k chances 0 == p k).
  { intros k Hk. unfold chances. rewrite (nth_indep _ 0 (Qred (p O))) by (rewrite map_length, seq_length; lia).
    rewrite (map_nth (fun k => Qred (p k))), seq_nth by lia. apply Qred_correct. }
  rewrite !andb_true_iff, Z.ltb_lt, Zlt_Qlt, Qeq_bool_iff. change (inject_Z 0) with 0. intros [[positive total] tests].
  assert (H : forall j, (j < n)%nat -> (0 <= nth j shares 0 /\ nth j weights 0 == inject_Z scale * nth j shares 0) /\
    nth j weights 0 == inflow n d (fun k => nth k chances 0) (fun i => nth i weights 0) j).
  { intros j Hj. rewrite <- Qle_bool_iff, <- !Qeq_bool_iff, <- !andb_true_iff. exact (all_below_spec _ _ tests j Hj). }
  repeat split.
  - apply H.
  - rewrite (sum_ext _ _ (fun j => inject_Z scale * nth j shares 0)), sum_scale_l in total by apply H. nra.
  - intros j Hj. destruct (H j Hj) as [[_ scaled] balance]. apply (Qmult_inj_l _ _ (inject_Z scale)); [lra|].
    rewrite <- scaled, balance, <- transition_inflow, <- sum_scale_l by assumption. apply sum_ext. intros i Hi.
    destruct (H i Hi) as [[_ ->] _]. rewrite (transition_ext n d _ p i j same_law). ring.
Qed.
