(* Steps 3 to 6 of the note, for any antiperiodic solution e of the recurrence. On the board, h is 2/n. *)

From Corner Require Export Contraction.

Definition near (x y error : Q) : Prop := y - error <= x <= y + error.

Record solves_recurrence (d : nat) (p : nat -> Q) (m : nat) (h : Q) (e : Z -> Q) : Prop := {
  period_pos : (0 < m)%nat;
  antiperiodic : forall i, e (i + Z.of_nat m)%Z == - e i;
  at_origin : e 0%Z == h;
  bounded : forall i, - h <= e i <= h;
  recurrence : forall i, (0 < i < Z.of_nat m)%Z -> e i == expect d p (fun k => e (i - Z.of_nat k)%Z)
}.

Section Recurrence.
Context {d m : nat} {p : nat -> Q} {h : Q} {e : Z -> Q}.
Hypotheses (law : step_law d p) (solves : solves_recurrence d p m h e).
Notation E := (expect d p).
Notation mu := (mean d p).

Let m_pos := period_pos _ _ _ _ _ solves.
Let mu_ge_1 := mean_ge_1 law.

Let e_eq i j : i = j -> e i == e j.
Proof. now intros ->. Qed.

Let expect_near f g error : (forall k, (1 <= k <= d)%nat -> near (f k) (g k) (error k)) -> near (E f) (E g) (E error).
Proof. intro H. unfold near. rewrite <- expect_sub, <- expect_add. split; apply (expect_le law), H. Qed.

(** * Step 3: the recurrence evens out *)

Definition window (i j : nat) : Q := e (Z.of_nat i - Z.of_nat j).

Lemma window_step i : (S i < m)%nat -> is_product d (T p) (window i) (window (S i)).
Proof.
  intros Hi [|j] Hj; unfold T, window.
  - rewrite (recurrence _ _ _ _ _ solves) by lia.
    apply sum_ext. intros. apply Qmult_comp; [reflexivity|apply e_eq; lia].
  - rewrite sum_select by lia. apply e_eq. lia.
Qed.

Lemma window_steps i t : (t + i < m)%nat -> is_product d (matrix_power d (T p) t) (window i) (window (t + i)).
Proof.
  induction t as [|t IH]; intro H.
  - intros j Hj. simpl. now rewrite sum_select.
  - eapply power_product; [apply IH; lia|now apply window_step].
Qed.

Lemma spread_after_strides t q :
  (q * t < m)%nat -> spread_le d (window (q * t)) (2 * h * tau d p t ^ Z.of_nat q).
Proof.
  induction q as [|q IH]; intro H.
  - exists (- h). intros j _. pose proof (bounded _ _ _ _ _ solves (Z.of_nat 0 - Z.of_nat j)).
    unfold window. simpl in *. lra.
  - eapply spread_le_eq.
    + apply (tau_contracts law t (window (q * t))); [now apply window_steps|apply IH; lia].
    + rewrite power_S. ring.
Qed.

Lemma spread_decays t i later :
  (1 <= t)%nat -> (i <= later < m)%nat -> spread_le d (window later) (2 * h * decay d p t i).
Proof.
  intros Ht Hi. pose proof (Nat.mul_div_le i t ltac:(lia)). set (start := (i / t * t)%nat).
  replace later with (later - start + start)%nat by lia. eapply spread_persists.
  - apply power_stochastic, (T_stochastic law).
  - apply window_steps. lia.
  - apply spread_after_strides. lia.
Qed.

(** * Step 4: the flux is constant *)

(* The sum over j of P(X > j) e(i - j). *)
Definition flux (i : nat) : Q := E (fun k => sum k (window i)).
Definition level : Q := flux 0 / mu.
Definition ideal_level : Q := h / (2 * mu - 1).

Lemma flux_constant i : (i < m)%nat -> flux i == mu * level.
Proof.
  induction i as [|i IH]; intro Hi; [unfold level; field; lra|].
  assert (telescope : forall k, sum k (window (S i)) == sum k (window i) + (e (Z.of_nat (S i)) - window (S i) k)).
  { induction k as [|k IHk]; cbn [sum].
    - unfold window. rewrite Z.sub_0_r. ring.
    - rewrite IHk. setoid_replace (window (S i) (S k)) with (window i k) by (apply e_eq; lia). ring. }
  rewrite <- IH by lia. unfold flux. rewrite (expect_ext _ _ (fun k _ => telescope k)).
  rewrite expect_add, expect_sub, (expect_const law), (recurrence _ _ _ _ _ solves (Z.of_nat (S i))) by lia.
  unfold window. ring.
Qed.

(* The level is a weighted mean of each window. *)
Lemma window_near_level i delta :
  (i < m)%nat -> spread_le d (window i) delta -> forall j, (j < d)%nat -> near (window i j) level delta.
Proof.
  intros Hi [low H] j Hj.
  assert (between : E (fun k => low * rat k) <= flux i <= E (fun k => (low + delta) * rat k)).
  { split; apply (expect_le law); intros k Hk;
      destruct (sum_between k (window i) low (low + delta)); try lra; intros; apply H; lia. }
  rewrite !expect_scale, (flux_constant i Hi) in between. change (E rat) with mu in between.
  assert (low <= level <= low + delta) by (split; nra). specialize (H j Hj). unfold near. lra.
Qed.

Lemma window_wraps j : window 0 (S j) == - window (m - 1) j.
Proof.
  unfold window. rewrite (e_eq (Z.of_nat (m - 1) - Z.of_nat j) (Z.of_nat 0 - Z.of_nat (S j) + Z.of_nat m)) by lia.
  rewrite (antiperiodic _ _ _ _ _ solves). ring.
Qed.

Section LastWindow.
Variable delta : Q.
Hypothesis last_spread : spread_le d (window (m - 1)) delta.

Let ends j : (j < d)%nat -> near (window (m - 1) j) level delta.
Proof. apply window_near_level; [lia|assumption]. Qed.

Let delta_nonneg : 0 <= delta.
Proof. destruct (ends O (largest_step_pos law)). lra. Qed.

Lemma level_near_ideal : near level ideal_level (delta * (1 # 2)).
Proof.
  assert (H : near (flux 0) (E (fun k => - level * rat k + (h + level))) (E (fun k => delta * rat k + - delta))).
  { apply expect_near. intros [|k] Hk; [lia|]. unfold near. rewrite sum_first, rat_S.
    setoid_replace (window 0 0) with h by apply (at_origin _ _ _ _ _ solves).
    destruct (sum_between k (fun j => window 0 (S j)) (- level - delta) (- level + delta)); [|lra].
    intros j ?. rewrite window_wraps. destruct (ends j); [lia|lra]. }
  unfold near in *. rewrite !(expect_linear law), (flux_constant 0 m_pos) in H.
  assert (h == (2 * mu - 1) * ideal_level) by (unfold ideal_level; field; lra). split; nra.
Qed.

(** * Step 5: the sum *)

(* e(1 - j) + ... + e(m - 1 - j) *)
Definition shifted_sum (j : nat) : Q := sum (m - 1) (fun i => window (S i) j).
Notation total := (shifted_sum 0).

Lemma shifted_sum_S j : shifted_sum (S j) == shifted_sum j + window 0 j - window (m - 1) j.
Proof.
  pose proof (sum_first (m - 1) (fun i => window i j)) as H. cbn [sum] in H. fold (shifted_sum j) in H.
  assert (shifted_sum (S j) == sum (m - 1) (fun i => window i j)) by (apply sum_ext; intros; apply e_eq; lia). lra.
Qed.

Lemma shifted_sum_near j :
  (j < d)%nat -> near (shifted_sum (S j)) (total + h - (2 * rat j + 1) * level) ((2 * rat j + 1) * delta).
Proof.
  unfold near in *. induction j as [|j IH]; intro Hj; rewrite shifted_sum_S; destruct (ends _ Hj).
  - setoid_replace (window 0 0) with h by apply (at_origin _ _ _ _ _ solves). rewrite rat_0. lra.
  - rewrite window_wraps, rat_S. destruct IH; [lia|]. destruct (ends j); [lia|]. lra.
Qed.

Lemma shifted_sums_near k : (k < d)%nat ->
  near (sum (S k) shifted_sum) ((rat k + 1) * total + rat k * h - rat k * rat k * level) (rat k * rat k * delta).
Proof.
  unfold near. induction k as [|k IH]; intro Hk.
  - cbn [sum]. rewrite rat_0. lra.
  - destruct IH; [lia|]. destruct (shifted_sum_near k); [lia|]. cbn [sum] in *. rewrite rat_S. lra.
Qed.

(* E (X - 1)^2 / mu, the note's c / mu. *)
Definition edge : Q := (variance d p + (mu - 1) * (mu - 1)) / mu.

Let edge_eq : variance d p == mu * edge - (mu - 1) * (mu - 1).
Proof. unfold edge. field. lra. Qed.

Lemma edge_range : 0 <= edge <= rat d - 1.
Proof.
  assert (H : E (fun _ => 0) <= E (fun k => 1 * (rat k * rat k) + -2 * rat k + 1)
              <= E (fun k => (rat d - 1) * rat k + 0)).
  { split; apply (expect_le law); intros k [Hlow Hhigh]; apply rat_ge_1 in Hlow; apply rat_le in Hhigh; nra. }
  rewrite (expect_const law), (expect_quadratic law), (expect_linear law), edge_eq in H. split; nra.
Qed.

Lemma total_near_level : near total ((rat m - 1 + edge) * level - (mu - 1) / mu * h) (edge * delta).
Proof.
  assert (fluxes : E (fun k => sum k shifted_sum) == (rat m - 1) * (mu * level)).
  { rewrite (expect_ext _ (fun k => sum (m - 1) (fun i => sum k (window (S i))))) by (intros; apply sum_swap).
    rewrite (expect_sum _ (fun i k => sum k (window (S i)))), (sum_ext _ _ (fun _ => mu * level)).
    - now rewrite sum_const, rat_pred.
    - intros. apply flux_constant. lia. }
  assert (H : near (E (fun k => sum k shifted_sum))
                   (E (fun k => - level * (rat k * rat k) + (total + h + 2 * level) * rat k + (- h - level)))
                   (E (fun k => delta * (rat k * rat k) + -2 * delta * rat k + delta))).
  { apply expect_near. intros [|k] Hk; [lia|]. destruct (shifted_sums_near k); [lia|].
    unfold near. rewrite rat_S. lra. }
  unfold near in *. rewrite !(expect_quadratic law), fluxes, edge_eq in H.
  set (loss := (mu - 1) / mu * h). assert (mu * loss == (mu - 1) * h) by (unfold loss; field; lra).
  split; apply (Qmult_le_l _ _ mu); lra.
Qed.

Lemma total_near_ideal :
  near total ((rat m - 1 + edge) * ideal_level - (mu - 1) / mu * h) ((rat m + 3 * rat d - 4) * delta * (1 # 2)).
Proof.
  destruct total_near_level, level_near_ideal, edge_range. pose proof (rat_ge_1 m m_pos).
  assert (0 <= (rat d - 1 - edge) * delta) by (apply Qmult_le_0_compat; lra).
  assert (0 <= (rat m - 1 + edge) * (ideal_level + delta * (1 # 2) - level)) by (apply Qmult_le_0_compat; lra).
  assert (0 <= (rat m - 1 + edge) * (level - ideal_level + delta * (1 # 2))) by (apply Qmult_le_0_compat; lra).
  unfold near. lra.
Qed.

End LastWindow.

(** * Step 6: single terms *)

Lemma term_near_ideal t i : (1 <= t)%nat -> (i < m)%nat -> near (e (Z.of_nat i)) ideal_level (3 * h * decay d p t i).
Proof.
  intros Ht Hi. destruct (level_near_ideal _ (spread_decays t i (m - 1) Ht ltac:(lia))).
  destruct (window_near_level i _ Hi (spread_decays t i i Ht ltac:(lia)) O (largest_step_pos law)).
  unfold near, window in *. rewrite Z.sub_0_r in *. lra.
Qed.

End Recurrence.
