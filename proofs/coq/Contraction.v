(* Step 3 of the note, for matrices: T^t shrinks the spread of a vector by tau_t, and tau_t < 1 for large t. *)

From Corner Require Export Steps.

(* The greatest of x 0, ..., x (d - 1) exceeds the least by at most delta. *)
Definition spread_le (d : nat) (x : nat -> Q) (delta : Q) : Prop :=
  exists low, forall j, (j < d)%nat -> low <= x j <= low + delta.

Definition is_product (d : nat) (M : nat -> nat -> Q) (x y : nat -> Q) : Prop :=
  forall j, (j < d)%nat -> y j == sum d (fun k => M j k * x k).

Lemma spread_le_eq d x delta delta' : spread_le d x delta -> delta == delta' -> spread_le d x delta'.
Proof. intros [low H] E. exists low. intros. rewrite <- E. auto. Qed.

(* The part c that all rows share adds the same amount to every entry of M x. *)
Lemma spread_contracts d M c x y delta :
  stochastic d M -> (forall j k, (j < d)%nat -> (k < d)%nat -> c k <= M j k) ->
  is_product d M x y -> spread_le d x delta -> spread_le d y ((1 - sum d c) * delta).
Proof.
  intros HM shared product [low Hx]. exists (sum d (fun k => c k * x k) + (1 - sum d c) * low).
  intros j Hj. rewrite (product j Hj).
  assert (H : sum d (fun k => (M j k - c k) * low) <= sum d (fun k => M j k * x k - c k * x k)
              <= sum d (fun k => (M j k - c k) * (low + delta))).
  { split; apply sum_le; intros k Hk; specialize (shared j k Hj Hk); specialize (Hx k Hk); nra. }
  rewrite !sum_scale_r, !sum_sub, (proj2 (HM j Hj)) in H. lra.
Qed.

Lemma spread_persists d M x y delta :
  stochastic d M -> is_product d M x y -> spread_le d x delta -> spread_le d y delta.
Proof.
  intros HM product Hx. eapply spread_le_eq.
  - apply (spread_contracts d M (fun _ => 0) x y delta); auto. intros. now apply HM.
  - rewrite sum_const. ring.
Qed.

Lemma power_stochastic d M t : stochastic d M -> stochastic d (matrix_power d M t).
Proof.
  intro HM. induction t as [|t IH]; intros j Hj; simpl; split.
  - intros k _. destruct (k =? j); lra.
  - now apply sum_indicator.
  - intros k Hk. apply sum_nonneg. intros. apply Qmult_le_0_compat; [now apply HM|now apply IH].
  - rewrite sum_swap, <- (proj2 (HM j Hj)). apply sum_ext. intros l Hl.
    rewrite sum_scale_l, (proj2 (IH l Hl)). ring.
Qed.

Lemma power_product d M t x y z :
  is_product d (matrix_power d M t) x y -> is_product d M y z -> is_product d (matrix_power d M (S t)) x z.
Proof.
  intros Hy Hz j Hj. rewrite (Hz j Hj). simpl.
  transitivity (sum d (fun l => sum d (fun k => M j l * matrix_power d M t l k * x k))).
  - apply sum_ext. intros l Hl. rewrite (Hy l Hl), <- sum_scale_l. apply sum_ext. intros. ring.
  - rewrite sum_swap. apply sum_ext. intros. apply sum_scale_r.
Qed.

Section Companion.
Context {d : nat} {p : nat -> Q}.
Hypothesis law : step_law d p.
Notation power := (matrix_power d (T p)).

Lemma T_stochastic : stochastic d (T p).
Proof.
  intros [|j] Hj; unfold T; split.
  - intros. apply law. lia.
  - apply law.
  - intros k _. destruct (k =? j); lra.
  - apply sum_indicator. lia.
Qed.

Let powers_stochastic t := power_stochastic d (T p) t T_stochastic.

Lemma tau_contracts t x y delta :
  is_product d (power t) x y -> spread_le d x delta -> spread_le d y (tau d p t * delta).
Proof.
  apply spread_contracts; [apply powers_stochastic|].
  intros j k ? _. apply (min_le _ (fun j => power t j k)). lia.
Qed.

Lemma tau_nonneg t : 0 <= tau d p t.
Proof.
  unfold tau. apply -> Qle_minus_iff. rewrite <- (proj2 (powers_stochastic t O (largest_step_pos law))).
  apply sum_le. intros k _. apply (min_le _ (fun j => power t j k)). lia.
Qed.

(* From j the chain T counts down to 0. *)
Lemma power_descends t j : (j < d)%nat -> power (j + t) j 0 == power t 0 0.
Proof. induction j; intro; [reflexivity|]. simpl. rewrite sum_select by lia. apply IHj. lia. Qed.

(* Each face is the length of a cycle through 0. *)
Lemma power_returns t : @reachable d p t -> 0 < power t 0 0.
Proof.
  induction 1 as [|t k _ IH [Hk Hp]]; [reflexivity|]. destruct k as [|k]; [lia|].
  rewrite Nat.add_comm. simpl. eapply Qlt_le_trans; [|apply term_le_sum with (k := k); [|lia]].
  - cbv beta. rewrite power_descends by lia. nra.
  - intros. apply Qmult_le_0_compat; [apply law|apply powers_stochastic]; lia.
Qed.

(* For large t, column 0 of T^t is positive. *)
Lemma tau_eventually_below_one : coprime_faces d p -> exists t0, forall t, (t0 <= t)%nat -> 0 <= tau d p t < 1.
Proof.
  intro coprime. destruct (long_distances_reachable coprime) as [N HN]. pose proof (largest_step_pos law).
  exists (N + d)%nat. intros t Ht. split; [apply tau_nonneg|]. unfold tau.
  set (least k := min_0_to (d - 1) (fun j => power t j k)).
  assert (attained : forall k, exists j, (j <= d - 1)%nat /\ least k == power t j k) by (intro; apply min_attained).
  assert (least O <= sum d least).
  { apply term_le_sum; [|lia]. intros k ?. destruct (attained k) as (j & ? & ->). apply powers_stochastic; lia. }
  assert (0 < least O); [|lra].
  destruct (attained O) as (j & ? & ->). replace t with (j + (t - j))%nat by lia.
  rewrite power_descends by lia. apply power_returns, HN. lia.
Qed.

End Companion.
