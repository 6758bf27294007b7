(* Step laws: expectations, the distances that a walk can cover, and the maximum principle. *)

From Corner Require Export Sums.

Section Steps.
Context {d : nat} {p : nat -> Q}.
Notation E := (expect d p).

(** * Expectations *)

Lemma expect_ext f g : (forall k, (1 <= k <= d)%nat -> f k == g k) -> E f == E g.
Proof. intro H. apply sum_ext. intros. rewrite H by lia. reflexivity. Qed.

Lemma expect_add f g : E (fun k => f k + g k) == E f + E g.
Proof. unfold expect, sum_1_to. rewrite <- sum_add. apply sum_ext. intros. ring. Qed.

Lemma expect_sub f g : E (fun k => f k - g k) == E f - E g.
Proof. unfold expect, sum_1_to. rewrite <- sum_sub. apply sum_ext. intros. ring. Qed.

Lemma expect_scale c f : E (fun k => c * f k) == c * E f.
Proof. unfold expect, sum_1_to. rewrite <- sum_scale_l. apply sum_ext. intros. ring. Qed.

Lemma expect_sum n (f : nat -> nat -> Q) : E (fun k => sum n (fun i => f i k)) == sum n (fun i => E (f i)).
Proof. unfold expect, sum_1_to. rewrite sum_swap. apply sum_ext. intros. now rewrite sum_scale_l. Qed.

Hypothesis law : step_law d p.

Lemma largest_step_pos : (1 <= d)%nat.
Proof. destruct law as [_ H]. destruct d; [discriminate H|lia]. Qed.

Lemma expect_const c : E (fun _ => c) == c.
Proof. destruct law as [_ H]. unfold expect, sum_1_to in *. rewrite sum_scale_r, H. ring. Qed.

Lemma expect_le f g : (forall k, (1 <= k <= d)%nat -> f k <= g k) -> E f <= E g.
Proof.
  intro H. apply sum_le. intros k ?.
  pose proof (H (S k) ltac:(lia)). pose proof (proj1 law (S k) ltac:(lia)). nra.
Qed.

Lemma expect_abs f : Qabs (E f) <= E (fun k => Qabs (f k)).
Proof.
  apply Qabs_case; intros _; [|setoid_replace (- E f) with (-1 * E f) by ring; rewrite <- expect_scale];
    apply expect_le; intros; apply Qabs_case; lra.
Qed.

Lemma term_le_expect f k : (forall j, (1 <= j <= d)%nat -> 0 <= f j) -> (1 <= k <= d)%nat -> p k * f k <= E f.
Proof.
  intros H Hk. destruct k; [lia|]. apply (term_le_sum d (fun k => p (S k) * f (S k))); [|lia].
  intros. apply Qmult_le_0_compat; [apply law|apply H]; lia.
Qed.

Lemma mean_ge_1 : 1 <= mean d p.
Proof. rewrite <- (expect_const 1). apply expect_le. intros. now apply rat_ge_1. Qed.

(* Every quadratic in the step has an expectation in terms of the mean and the variance. *)
Lemma expect_quadratic a b c :
  E (fun k => a * (rat k * rat k) + b * rat k + c) == a * (variance d p + mean d p * mean d p) + b * mean d p + c.
Proof.
  unfold variance. set (mu := mean d p).
  rewrite (expect_ext _ (fun k => a * (rat k - mu) ^ 2 + (b + 2 * a * mu) * rat k + (c - a * mu * mu)))
    by (intros; ring).
  rewrite !expect_add, expect_const, !expect_scale. change (E rat) with mu. ring.
Qed.

Lemma expect_linear b c : E (fun k => b * rat k + c) == b * mean d p + c.
Proof. now rewrite expect_add, expect_const, expect_scale. Qed.

(** * Every long distance is a sum of faces *)

Inductive reachable : nat -> Prop :=
  | reach_0 : reachable 0
  | reach_step r k : reachable r -> face d p k -> reachable (r + k).

Lemma reach_add a b : reachable a -> reachable b -> reachable (a + b).
Proof.
  intros Ha Hb. induction Hb; [now rewrite Nat.add_0_r|]. rewrite Nat.add_assoc. now constructor.
Qed.

Lemma reach_mul c a : reachable a -> reachable (c * a).
Proof. intro. induction c; [constructor|now apply reach_add]. Qed.

(* By Bezout's identity, the gcd of the faces up to [last] is a difference of two reachable distances. *)
Lemma gcd_is_difference last : exists g a,
  reachable a /\ reachable (a + g) /\ forall k, face d p k -> (k <= last)%nat -> Nat.divide g k.
Proof.
  induction last as [|last (g & a & Ha & Hag & divides)].
  { exists O, O. repeat split; try constructor. intros k [? _] ?. lia. }
  assert ({face d p (S last)} + {~ face d p (S last)}) as [Hface|Hnot].
  { unfold face. destruct (le_dec (S last) d), (Qlt_le_dec 0 (p (S last)));
      [left; split; [lia|assumption]|right; intros [? ?]; (lia || lra) ..]. }
  - destruct (Nat.gcd_bezout_pos (S last) g ltac:(lia)) as (x & y & bezout).
    exists (Nat.gcd (S last) g), (y * (a + g))%nat. repeat split.
    + now apply reach_mul.
    + replace (y * (a + g) + Nat.gcd (S last) g)%nat with (y * a + x * S last)%nat by lia.
      apply reach_add; apply reach_mul; [assumption|exact (reach_step 0 _ reach_0 Hface)].
    + intros k Hk ?. destruct (Nat.eq_dec k (S last)) as [->|]; [apply Nat.gcd_divide_l|].
      apply Nat.divide_trans with g; [apply Nat.gcd_divide_r|apply divides; [assumption|lia]].
  - exists g, a. repeat split; try assumption.
    intros k Hk ?. destruct (Nat.eq_dec k (S last)) as [->|]; [contradiction|apply divides; [assumption|lia]].
Qed.

Hypothesis coprime : coprime_faces d p.

(* With a and a + 1 reachable, so is q a + r = (q - r) a + r (a + 1) for r <= q. *)
Lemma long_distances_reachable : exists N, forall r, (N <= r)%nat -> reachable r.
Proof.
  destruct (gcd_is_difference d) as (g & a & Ha & Hnext & divides).
  assert (g = 1%nat) as -> by (apply coprime; intros k Hk; apply divides; [|apply Hk]; assumption).
  exists (a * a)%nat. intros r Hr. destruct (Nat.eq_dec a 0) as [->|Hpos].
  - rewrite <- (Nat.mul_1_r r). now apply reach_mul.
  - pose proof (Nat.div_mod r a Hpos). pose proof (Nat.mod_upper_bound r a Hpos).
    pose proof (Nat.div_le_lower_bound r a a Hpos Hr).
    destruct (Nat.le_exists_sub (r mod a) (r / a)) as (rest & Hrest & _); [lia|].
    replace r with (rest * a + r mod a * (a + 1))%nat by nia.
    apply reach_add; now apply reach_mul.
Qed.

(** * The maximum principle *)

Lemma periodic_multiple (f : Z -> Q) m : (forall i, f (i + m)%Z == f i) -> forall i c, f (i + c * m)%Z == f i.
Proof.
  intros period i c. induction c using Z.peano_ind.
  - now rewrite Z.add_0_r.
  - rewrite <- IHc, <- (period (i + c * m)%Z). now replace (i + Z.succ c * m)%Z with (i + c * m + m)%Z by lia.
  - rewrite <- IHc, <- period. now replace (i + Z.pred c * m + m)%Z with (i + c * m)%Z by lia.
Qed.

(* A maximum at i is also one at i - k for each face k, and so everywhere. *)
Lemma maximum_principle (f : Z -> Q) (m : Z) :
  (0 < m)%Z -> (forall i, f (i + m)%Z == f i) ->
  (forall i, (0 <= i < m)%Z -> f i <= E (fun k => f (i - Z.of_nat k)%Z)) ->
  forall i j, f i == f j.
Proof.
  intros Hm period below. pose proof (periodic_multiple f m period) as periods.
  assert (reduce : forall i k, f (i - k)%Z == f (i mod m - k)%Z).
  { intros i k. rewrite <- (periods (i mod m - k) (i / m))%Z.
    now replace (i mod m - k + i / m * m)%Z with (i - k)%Z by (pose proof (Z.div_mod i m); lia). }
  assert (residue : forall i, f i == f (i mod m)%Z).
  { intro i. generalize (reduce i 0%Z). now rewrite !Z.sub_0_r. }
  assert (exists top, forall i, f i <= f top) as [top greatest].
  { destruct (max_attained (Z.to_nat m) (fun i => f (Z.of_nat i))) as [top H]. exists (Z.of_nat top).
    intro i. pose proof (Z.mod_pos_bound i m Hm).
    rewrite residue, <- (Z2Nat.id (i mod m)) by lia. apply H. lia. }
  assert (spreads : forall r, reachable r -> f (top - Z.of_nat r)%Z == f top).
  { induction 1 as [|r k _ IH [Hk Hp]]; [now rewrite Z.sub_0_r|].
    replace (top - Z.of_nat (r + k))%Z with (top - Z.of_nat r - Z.of_nat k)%Z by lia.
    set (i := (top - Z.of_nat r)%Z) in *.
    pose proof (below _ (Z.mod_pos_bound i m Hm)) as average.
    rewrite <- residue, (expect_ext _ (fun k => f (i - Z.of_nat k)%Z)) in average by (intros; symmetry; apply reduce).
    assert (gap : p k * (f top - f (i - Z.of_nat k)%Z) <= E (fun j => f top - f (i - Z.of_nat j)%Z)).
    { apply (term_le_expect (fun j => f top - f (i - Z.of_nat j)%Z)); [|assumption].
      intros j _. pose proof (greatest (i - Z.of_nat j)%Z). lra. }
    rewrite expect_sub, expect_const in gap. pose proof (greatest (i - Z.of_nat k)%Z). nra. }
  assert (constant : forall i, f i == f top).
  { intro i. destruct long_distances_reachable as [N HN].
    set (c := (Z.of_nat N + Z.abs (top - i))%Z). assert (c <= c * m)%Z by nia.
    rewrite <- (spreads (Z.to_nat (top - i + c * m))) by (apply HN; lia).
    rewrite <- (periods i (- c)%Z).
    now replace (top - Z.of_nat (Z.to_nat (top - i + c * m)))%Z with (i + - c * m)%Z by lia. }
  intros i j. now rewrite (constant i), (constant j).
Qed.

End Steps.
