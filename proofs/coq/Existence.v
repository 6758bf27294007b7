(* Every finite stochastic matrix over Q has a stationary distribution, and so has every board. *)

From Corner Require Export Sums.

Definition invariant_measure (n : nat) (M : nat -> nat -> Q) (v : nat -> Q) : Prop :=
  (forall i, (i < n)%nat -> 0 <= v i) /\ 0 < sum n v /\
  (forall j, (j < n)%nat -> v j == sum n (fun i => v i * M i j)).

Lemma absorbing_invariant n M :
  stochastic (S n) M -> sum n (M n) <= 0 -> invariant_measure (S n) M (fun i => if i =? n then 1 else 0).
Proof.
  intros HM stays. destruct (HM n) as [nonneg total]; [lia|]. simpl in total. repeat split.
  - intros i _. destruct (i =? n); lra.
  - rewrite sum_indicator by lia. lra.
  - intros j Hj. rewrite sum_select by lia. destruct (Nat.eqb_spec j n) as [->|].
    + assert (0 <= sum n (M n)) by (apply sum_nonneg; auto). lra.
    + assert (M n j <= sum n (M n)) by (apply term_le_sum; auto; lia). specialize (nonneg j Hj). lra.
Qed.

(* The chain watched only while it is away from its last state n, where a stay lasts [stay] steps on average. *)
Section Elimination.
Variables (n : nat) (M : nat -> nat -> Q).
Hypotheses (HM : stochastic (S n) M) (leaves : 0 < sum n (M n)).

Let stay := / sum n (M n).
Definition censored (i j : nat) : Q := M i j + M i n * stay * M n j.

Let stay_nonneg : 0 <= stay.
Proof. apply Qinv_le_0_compat. lra. Qed.

Let entries_nonneg i j : (i <= n)%nat -> (j <= n)%nat -> 0 <= M i j.
Proof. intros. apply HM; lia. Qed.

Lemma censored_stochastic : stochastic n censored.
Proof.
  intros i Hi. unfold censored. split.
  - intros j Hj. assert (0 <= M i j) by (apply entries_nonneg; lia).
    assert (0 <= M i n * stay * M n j) by (repeat apply Qmult_le_0_compat; auto with arith). lra.
  - rewrite sum_add, sum_scale_l, <- (proj2 (HM i ltac:(lia))). unfold stay. simpl. field. lra.
Qed.

Lemma invariant_extends v : invariant_measure n censored v -> exists u, invariant_measure (S n) M u.
Proof.
  intros (nonneg & positive & balance). set (inflow := sum n (fun i => v i * M i n)).
  assert (0 <= inflow * stay).
  { apply Qmult_le_0_compat; [|assumption]. apply sum_nonneg. intros. apply Qmult_le_0_compat; auto with arith. }
  set (u i := if i =? n then inflow * stay else v i).
  assert (last : u n = inflow * stay) by (unfold u; now rewrite Nat.eqb_refl).
  assert (others : forall i, (i < n)%nat -> u i = v i).
  { intros i ?. unfold u. destruct (Nat.eqb_spec i n); [lia|reflexivity]. }
  exists u. repeat split.
  - intros i ?. destruct (Nat.eq_dec i n) as [->|]; [now rewrite last|]. rewrite others by lia. apply nonneg. lia.
  - simpl. rewrite last, (sum_ext n u v) by (intros; now rewrite others). lra.
  - intros j ?. simpl. rewrite last, (sum_ext n _ (fun i => v i * M i j)) by (intros; now rewrite others).
    destruct (Nat.eq_dec j n) as [->|].
    + destruct (HM n) as [_ total]; [lia|]. simpl in total. rewrite last. fold inflow.
      setoid_replace (M n n) with (1 - sum n (M n)) by lra. unfold stay. field. lra.
    + rewrite others, balance by lia. unfold inflow. rewrite <- !sum_scale_r, <- sum_add.
      apply sum_ext. intros. unfold censored. ring.
Qed.

End Elimination.

Lemma invariant_exists n : forall M, (0 < n)%nat -> stochastic n M -> exists v, invariant_measure n M v.
Proof.
  induction n as [|n IH]; intros M Hn HM; [lia|].
  destruct (Qlt_le_dec 0 (sum n (M n))) as [leaves|stays].
  - destruct (IH (censored n M)) as [v Hv].
    + destruct n; [discriminate leaves|lia].
    + now apply censored_stochastic.
    + now apply invariant_extends with v.
  - eexists. now apply absorbing_invariant.
Qed.

Lemma transition_stochastic n d p : (0 < n)%nat -> step_law d p -> stochastic n (transition n d p).
Proof.
  intros Hn [nonneg total] i _. split.
  - intros j _. apply sum_nonneg. intros k ?. destruct (_ =? _); [apply nonneg; lia|lra].
  - unfold transition, sum_1_to in *. rewrite sum_swap, <- total. apply sum_ext. intros k _.
    rewrite <- (sum_indicator n (jump n ((i + S k) mod n)) (p (S k))).
    + apply sum_ext. intros. now rewrite Nat.eqb_sym.
    + unfold jump. destruct (_ =? _); [apply Nat.div_lt|apply Nat.mod_upper_bound]; lia.
Qed.

Lemma board_has_stationary n d p : board n -> step_law d p -> exists pi, stationary n d p pi.
Proof.
  intros [Hn _] law.
  destruct (invariant_exists n _ Hn (transition_stochastic n d p Hn law)) as (v & nonneg & positive & balance).
  exists (fun i => / sum n v * v i). repeat split.
  - intros. apply Qmult_le_0_compat; [apply Qinv_le_0_compat; lra|auto].
  - rewrite sum_scale_l. field. lra.
  - intros j Hj. rewrite (balance j Hj), <- sum_scale_l. apply sum_ext. intros. ring.
Qed.
