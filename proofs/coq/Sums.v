(* Finite sums and other arithmetic over Q. *)

From Coq Require Export Arith ZArith Lia QArith Qabs Qminmax Qpower Lqa.
From Corner Require Export Statement.

(** * Natural numbers as rationals *)

Lemma rat_add a b : rat (a + b) == rat a + rat b.
Proof. unfold rat. now rewrite Nat2Z.inj_add, inject_Z_plus. Qed.

Lemma rat_mul a b : rat (a * b) == rat a * rat b.
Proof. unfold rat. now rewrite Nat2Z.inj_mul, inject_Z_mult. Qed.

Lemma rat_0 : rat 0 == 0.
Proof. reflexivity. Qed.

Lemma rat_S k : rat (S k) == rat k + 1.
Proof. now rewrite <- Nat.add_1_r, rat_add. Qed.

Lemma rat_pred k : (0 < k)%nat -> rat (k - 1) == rat k - 1.
Proof. destruct k; [lia|]. rewrite rat_S, Nat.sub_succ, Nat.sub_0_r. intro. ring. Qed.

Lemma rat_le a b : (a <= b)%nat -> rat a <= rat b.
Proof. intro. unfold rat. rewrite <- Zle_Qle. lia. Qed.

Lemma rat_nonneg k : 0 <= rat k.
Proof. apply (rat_le 0). lia. Qed.

Lemma rat_ge_1 k : (1 <= k)%nat -> 1 <= rat k.
Proof. apply (rat_le 1). Qed.

(** * Sums *)

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i == g i) -> sum n f == sum n g.
Proof. induction n; intro H; simpl; [reflexivity|]. rewrite IHn, H by auto. reflexivity. Qed.

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof. induction n; intro H; simpl; [lra|]. apply Qplus_le_compat; auto. Qed.

Lemma sum_const n c : sum n (fun _ => c) == rat n * c.
Proof. induction n; simpl sum; [rewrite rat_0|rewrite IHn, rat_S]; ring. Qed.

Lemma sum_zero n f : (forall i, (i < n)%nat -> f i == 0) -> sum n f == 0.
Proof. intro H. rewrite (sum_ext _ _ _ H), sum_const. ring. Qed.

Lemma sum_nonneg n f : (forall i, (i < n)%nat -> 0 <= f i) -> 0 <= sum n f.
Proof. intro H. apply sum_le in H. rewrite sum_const in H. lra. Qed.

Lemma sum_add n f g : sum n (fun i => f i + g i) == sum n f + sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_sub n f g : sum n (fun i => f i - g i) == sum n f - sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_scale_l n c f : sum n (fun i => c * f i) == c * sum n f.
Proof. induction n; simpl; [|rewrite IHn]; ring. Qed.

Lemma sum_scale_r n c f : sum n (fun i => f i * c) == sum n f * c.
Proof. induction n; simpl; [|rewrite IHn]; ring. Qed.

Lemma sum_swap n m (f : nat -> nat -> Q) :
  sum n (fun i => sum m (fun j => f i j)) == sum m (fun j => sum n (fun i => f i j)).
Proof. induction n; simpl; [now rewrite sum_zero|now rewrite sum_add, IHn]. Qed.

Lemma sum_split a b f : sum (a + b) f == sum a f + sum b (fun i => f (a + i)%nat).
Proof. induction b; [rewrite Nat.add_0_r|rewrite Nat.add_succ_r]; simpl; lra. Qed.

Lemma sum_first n f : sum (S n) f == f O + sum n (fun i => f (S i)).
Proof. rewrite (sum_split 1 n). simpl. ring. Qed.

Lemma sum_single n f k :
  (k < n)%nat -> (forall i, (i < n)%nat -> i <> k -> f i == 0) -> sum n f == f k.
Proof.
  induction n; intros Hk H; [lia|]. simpl. destruct (Nat.eq_dec k n) as [->|].
  - rewrite sum_zero; [ring|]. intros. apply H; lia.
  - rewrite IHn, (H n) by (auto; lia). ring.
Qed.

Lemma sum_select n k f : (k < n)%nat -> sum n (fun i => (if i =? k then 1 else 0) * f i) == f k.
Proof.
  intro Hk. rewrite (sum_single _ _ k Hk), Nat.eqb_refl; [ring|].
  intros i _ ?. destruct (Nat.eqb_spec i k); [lia|ring].
Qed.

Lemma sum_indicator n k c : (k < n)%nat -> sum n (fun i => if i =? k then c else 0) == c.
Proof.
  intro Hk. rewrite (sum_single _ _ k Hk), Nat.eqb_refl; [reflexivity|].
  intros i _ ?. now destruct (Nat.eqb_spec i k).
Qed.

Lemma term_le_sum n f k : (forall i, (i < n)%nat -> 0 <= f i) -> (k < n)%nat -> f k <= sum n f.
Proof.
  intros H Hk. rewrite <- (sum_indicator n k (f k) Hk). apply sum_le.
  intros i Hi. destruct (Nat.eqb_spec i k) as [->|]; [lra|auto].
Qed.

Lemma sum_between n f low high :
  (forall i, (i < n)%nat -> low <= f i <= high) -> rat n * low <= sum n f <= rat n * high.
Proof. intro H. rewrite <- !sum_const. split; apply sum_le; intros; now apply H. Qed.

Definition stochastic (n : nat) (M : nat -> nat -> Q) : Prop :=
  forall i, (i < n)%nat -> (forall j, (j < n)%nat -> 0 <= M i j) /\ sum n (M i) == 1.

(** * Extremes *)

Lemma min_le last f j : (j <= last)%nat -> min_0_to last f <= f j.
Proof.
  induction last; intro; simpl.
  - replace j with O by lia. lra.
  - destruct (Nat.eq_dec j (S last)) as [->|]; [apply Q.le_min_r|].
    eapply Qle_trans; [apply Q.le_min_l|apply IHlast; lia].
Qed.

Lemma min_attained last f : exists j, (j <= last)%nat /\ min_0_to last f == f j.
Proof.
  induction last as [|last (j & Hj & E)]; simpl; [now exists O|].
  destruct (Q.min_dec (min_0_to last f) (f (S last))) as [H|H].
  - exists j. split; [lia|lra].
  - now exists (S last).
Qed.

Lemma max_attained n (f : nat -> Q) : exists top, forall i, (i < n)%nat -> f i <= f top.
Proof.
  destruct (min_attained n (fun i => - f i)) as (top & _ & E). exists top. intros i Hi.
  pose proof (min_le n (fun i => - f i) i ltac:(lia)) as H. cbv beta in H. lra.
Qed.

(** * Powers and limits *)

Lemma power_S x k : x ^ Z.of_nat (S k) == x * x ^ Z.of_nat k.
Proof. replace (Z.of_nat (S k)) with (1 + Z.of_nat k)%Z by lia. now rewrite Qpower_plus' by lia. Qed.

Lemma eventually_exceeds c epsilon : 0 < epsilon -> exists N, forall n, (N <= n)%nat -> c < epsilon * rat n.
Proof.
  intro He. destruct (Qarchimedean (c / epsilon)) as [N HN]. exists (Pos.to_nat N). intros n Hn.
  assert (Z.pos N # 1 <= rat n) by (unfold Qle; simpl; lia).
  assert (c == epsilon * (c / epsilon)) by (field; lra). nra.
Qed.

Lemma powers_vanish x epsilon :
  0 <= x < 1 -> 0 < epsilon -> exists N, forall k, (N <= k)%nat -> x ^ Z.of_nat k < epsilon.
Proof.
  intros Hx He.
  assert (bernoulli : forall k, 0 <= x ^ Z.of_nat k /\ x ^ Z.of_nat k * (1 + rat k * (1 - x)) <= 1).
  { induction k as [|k [Hy IH]]; [simpl; rewrite rat_0; lra|].
    rewrite power_S, rat_S. pose proof (rat_nonneg k). set (y := x ^ Z.of_nat k) in *.
    assert (0 <= y * ((rat k + 1) * ((1 - x) * (1 - x)))) by (repeat apply Qmult_le_0_compat; lra).
    split; [nra|lra]. }
  destruct (eventually_exceeds 1 (epsilon * (1 - x))) as [N HN]; [nra|].
  exists N. intros k Hk. specialize (HN k Hk). destruct (bernoulli k). pose proof (rat_nonneg k).
  assert (0 <= rat k * (1 - x)) by nra. set (y := x ^ Z.of_nat k) in *.
  destruct (Qlt_le_dec y epsilon); [assumption|].
  assert (0 <= (y - epsilon) * (rat k * (1 - x))) by (apply Qmult_le_0_compat; lra). lra.
Qed.
