(* Steps 1 and 2 of the note, which lead from a stationary distribution to the recurrence, and the theorem. *)

From Corner Require Export Balance Recurrence.

(* The note counts squares from the jail. Its pi, f and e are [from_jail], [folded] and [excess]. *)
Definition from_jail (n : nat) (pi : nat -> Q) (i : Z) : Q := on_ring n pi (Z.of_nat (jail n) + i).
Definition folded n pi (i : Z) : Q := from_jail n pi i + from_jail n pi (i + Z.of_nat (n / 2)).
Definition excess n pi (i : Z) : Q := from_jail n pi i - from_jail n pi (i + Z.of_nat (n / 2)).

Section Shares.
Context {n d : nat} {p pi : nat -> Q}.
Hypothesis given : setting n d p pi.

Let Hboard : board n := proj1 given.
Let law : step_law d p := proj1 (proj2 given).
Let coprime : coprime_faces d p := proj1 (proj2 (proj2 given)).
Let Hpi : stationary n d p pi := proj2 (proj2 (proj2 given)).
Let geometry := board_geometry n Hboard.

Notation m := (n / 2)%nat.
Notation M := (Z.of_nat m).
Notation share := (from_jail n pi).
Notation arrivals i := (expect d p (fun k => share (i - Z.of_nat k))).

Let n_eq : rat n == 2 * rat m.
Proof. replace n with (m + m)%nat at 1 by lia. rewrite rat_add. ring. Qed.

Let m_ge_1 : 1 <= rat m.
Proof. apply rat_ge_1. lia. Qed.

Lemma from_jail_nat i : share (Z.of_nat i) = pi ((jail n + i) mod n).
Proof. unfold from_jail. now rewrite <- Nat2Z.inj_add, on_ring_nat. Qed.

Lemma from_jail_small i : (i < m)%nat -> share (Z.of_nat i) = pi (jail n + i)%nat.
Proof. intro. now rewrite from_jail_nat, Nat.mod_small by lia. Qed.

Lemma from_jail_square i : (i < n)%nat -> pi i = share (Z.of_nat i - Z.of_nat (jail n)).
Proof. intro. unfold from_jail. now rewrite Zplus_minus, on_ring_nat, Nat.mod_small. Qed.

Lemma from_jail_period i : share (i + M + M) = share i.
Proof. unfold from_jail. rewrite <- (on_ring_period n pi (_ + i)). f_equal. lia. Qed.

Lemma from_jail_nonneg i : 0 <= share i.
Proof. apply Hpi. pose proof (Z.mod_pos_bound (Z.of_nat (jail n) + i) (Z.of_nat n)). lia. Qed.

(** * Step 1: the walk modulo m *)

Lemma balance i : (0 <= i < Z.of_nat n)%Z ->
  share i == (if (i =? M)%Z then 0 else arrivals i) + (if (i =? 0)%Z then arrivals M else 0).
Proof.
  intro Hi. set (j := ((Z.of_nat (jail n) + i) mod Z.of_nat n)%Z).
  assert (range : (0 <= j < Z.of_nat n)%Z) by (apply Z.mod_pos_bound; lia).
  assert (j = Z.of_nat (jail n) + i \/ j = Z.of_nat (jail n) + i - Z.of_nat n)%Z.
  { destruct (Z_lt_dec (Z.of_nat (jail n) + i) (Z.of_nat n)); [left; apply Z.mod_small; lia|].
    right. symmetry. apply Z.mod_unique with 1%Z; lia. }
  change (share i) with (pi (Z.to_nat j)).
  rewrite (proj2 (proj2 Hpi)), transition_inflow by (assumption || lia). apply Qplus_comp.
  - destruct (Nat.eqb_spec (Z.to_nat j) (go_to_jail n)), (Z.eqb_spec i M); try lia; [reflexivity|].
    apply expect_ext. intros. unfold from_jail. rewrite Z2Nat.id by lia. unfold j.
    now rewrite on_ring_mod, Z.add_sub_assoc.
  - destruct (Nat.eqb_spec (Z.to_nat j) (jail n)), (Z.eqb_spec i 0); try lia; [|reflexivity].
    apply expect_ext. intros. unfold from_jail. rewrite Z.add_sub_assoc.
    now replace (Z.of_nat (jail n) + M)%Z with (Z.of_nat (go_to_jail n)) by lia.
Qed.

Let opposite_arrivals i : expect d p (fun k => share (i - Z.of_nat k + M)) == arrivals (i + M).
Proof. apply expect_ext. intros. now rewrite Z.add_sub_swap. Qed.

Lemma go_to_jail_empty : share M == 0.
Proof. rewrite balance, Z.eqb_refl by lia. destruct (Z.eqb_spec M 0); [lia|ring]. Qed.

Lemma plain_balance i : (0 < i < Z.of_nat n)%Z -> i <> M -> share i == arrivals i.
Proof. intros. rewrite balance by lia. destruct (Z.eqb_spec i M), (Z.eqb_spec i 0); (lia || ring). Qed.

Lemma folded_balance i : (0 <= i < M)%Z -> folded n pi i == expect d p (fun k => folded n pi (i - Z.of_nat k)).
Proof.
  intro Hi. unfold folded. rewrite expect_add, opposite_arrivals. destruct (Z.eq_dec i 0) as [->|].
  - rewrite Z.add_0_l, go_to_jail_empty, balance, Z.eqb_refl by lia. destruct (Z.eqb_spec 0 M); [lia|ring].
  - now rewrite (plain_balance i), (plain_balance (i + M)) by lia.
Qed.

Lemma folded_uniform i : folded n pi i == 2 / rat n.
Proof.
  assert (constant : forall j, folded n pi j == folded n pi i).
  { intro. apply (maximum_principle law coprime _ M); [lia| |].
    - intro. unfold folded. rewrite from_jail_period. ring.
    - intros k Hk. rewrite <- (folded_balance k Hk). lra. }
  assert (total : sum (m + m) pi == 1) by (replace (m + m)%nat with n by lia; apply Hpi).
  rewrite sum_split, <- sum_add, (sum_ext _ _ (fun _ => folded n pi i)), sum_const in total.
  - apply (Qmult_inj_l _ _ (rat m)); [lra|]. rewrite total, n_eq. field. lra.
  - intros j Hj. rewrite <- (constant (Z.of_nat j - Z.of_nat (jail n))%Z), !from_jail_square by lia.
    unfold folded. now rewrite Nat2Z.inj_add, <- Z.add_sub_swap, (Z.add_comm M).
Qed.

Lemma opposite_sum i : (i < m)%nat -> pi i + pi (i + m)%nat == 2 / rat n.
Proof.
  intro. rewrite <- (folded_uniform (Z.of_nat i - Z.of_nat (jail n))), !from_jail_square by lia.
  now rewrite Nat2Z.inj_add, Z.add_sub_swap.
Qed.

Lemma origin_share : share 0 == 2 / rat n.
Proof. rewrite <- (folded_uniform 0). unfold folded. rewrite Z.add_0_l, go_to_jail_empty. ring. Qed.

Lemma jail_exact : pi (jail n) == 2 / rat n.
Proof. rewrite from_jail_square, Z.sub_diag by lia. apply origin_share. Qed.

(** * Step 2: a recurrence *)

Lemma excess_solves : solves_recurrence d p m (2 / rat n) (excess n pi).
Proof.
  unfold excess. split.
  - lia.
  - intro. rewrite from_jail_period. ring.
  - rewrite Z.add_0_l, go_to_jail_empty, origin_share. ring.
  - intro i. rewrite <- (folded_uniform i). unfold folded.
    pose proof (from_jail_nonneg i). pose proof (from_jail_nonneg (i + M)). lra.
  - intros i Hi. now rewrite expect_sub, opposite_arrivals, (plain_balance i), (plain_balance (i + M)) by lia.
Qed.

Lemma share_from_excess i : share i == (2 / rat n + excess n pi i) * (1 # 2).
Proof. rewrite <- (folded_uniform i). unfold folded, excess. ring. Qed.

Lemma upper_as_sum : upper n pi == sum (m - 1) (fun i => share (Z.of_nat (S i))).
Proof.
  unfold upper. set (term i := if (jail n <? i) && (i <? go_to_jail n) then pi i else 0).
  assert (outside : forall i, (i <= jail n \/ go_to_jail n <= i)%nat -> term i == 0).
  { intros i ?. unfold term.
    destruct (Nat.ltb_spec (jail n) i), (Nat.ltb_spec i (go_to_jail n)); (reflexivity || lia). }
  replace n with (S (jail n) + (m - 1) + jail n)%nat at 1 by lia.
  rewrite !sum_split, (sum_zero (S (jail n))), (sum_zero (jail n)) by (intros; apply outside; lia).
  rewrite Qplus_0_l, Qplus_0_r. apply sum_ext. intros i ?. unfold term.
  now rewrite from_jail_small, !(proj2 (Nat.ltb_lt _ _)), Nat.add_succ_r by lia.
Qed.

Lemma upper_from_excess : upper n pi == ((rat m - 1) * (2 / rat n) + @shifted_sum m (excess n pi) 0) * (1 # 2).
Proof.
  rewrite upper_as_sum, (sum_ext _ _ _ (fun i _ => share_from_excess _)), sum_scale_r, sum_add, sum_const.
  rewrite rat_pred by lia. unfold shifted_sum, window. simpl Z.sub. simpl Z.of_nat. ring.
Qed.

(** * The bounds *)

Let mu_ge_1 := mean_ge_1 law.

Lemma upper_error t : (1 <= t)%nat ->
  Qabs (upper n pi - A d p - B d p / rat n) <= (rat m + 3 * rat d - 4) / rat n * decay d p t (m - 1).
Proof.
  intro Ht. pose proof (spread_decays law excess_solves t (m - 1) (m - 1) Ht ltac:(lia)) as spread.
  pose proof (total_near_ideal law excess_solves _ spread) as H. unfold near in H.
  set (centre := _ * ideal_level - _) in H.
  assert (constants : A d p + B d p / rat n == ((rat m - 1) * (2 / rat n) + centre) * (1 # 2)).
  { unfold centre, A, B, edge, ideal_level. rewrite n_eq. field. lra. }
  apply Qabs_Qle_condition. rewrite upper_from_excess. unfold Qdiv in *. lra.
Qed.

Lemma square_errors t i : (1 <= t)%nat -> (i < m)%nat ->
  Qabs (rat n * pi (jail n + i)%nat - 2 * A d p) <= 3 * decay d p t i /\
  Qabs (rat n * pi ((go_to_jail n + i) mod n) - (2 - 2 * A d p)) <= 3 * decay d p t i.
Proof.
  intros Ht Hi. pose proof (term_near_ideal law excess_solves t i Ht Hi) as H. unfold near in H.
  replace (go_to_jail n + i)%nat with (jail n + (i + m))%nat by lia.
  rewrite <- from_jail_nat, <- (from_jail_small i Hi), Nat2Z.inj_add, !Qabs_Qle_condition, !share_from_excess.
  rewrite (antiperiodic _ _ _ _ _ excess_solves).
  set (ideal := ideal_level) in H. set (e := excess n pi (Z.of_nat i)) in *.
  assert (2 * A d p == 1 + rat n * ideal * (1 # 2)) by (unfold A, ideal, ideal_level; field; lra).
  assert (unit : rat n * (2 / rat n) == 2) by (field; lra).
  assert (rat n * (2 / rat n) * decay d p t i == 2 * decay d p t i) by now rewrite unit.
  destruct H as [low high]. apply (Qmult_le_l _ _ (rat n)) in low, high; lra.
Qed.

End Shares.

(** * Uniqueness *)

(* The distance between two solutions e has period m, is 0 at 0, and obeys the maximum principle. *)
Lemma solution_unique d p m h e e' : step_law d p -> coprime_faces d p ->
  solves_recurrence d p m h e -> solves_recurrence d p m h e' -> forall i, e i == e' i.
Proof.
  intros law coprime [Hm flips origin _ step] [_ flips' origin' _ step'] i.
  set (distance j := Qabs (e j - e' j)).
  assert (zero : distance 0%Z == 0).
  { unfold distance. now setoid_replace (e 0%Z - e' 0%Z) with 0 by lra. }
  assert (H : distance i <= 0); [|apply Qabs_Qle_condition in H; lra].
  rewrite <- zero. apply Qle_lteq. right. apply (maximum_principle law coprime _ (Z.of_nat m)); [lia| |].
  - intro j. unfold distance. rewrite flips, flips', Qabs_Qminus. apply Qabs_wd. ring.
  - intros j Hj. destruct (Z.eq_dec j 0) as [->|].
    + rewrite zero, <- (expect_const law 0). apply (expect_le law). intros. apply Qabs_nonneg.
    + unfold distance at 1. rewrite step, step', <- expect_sub by lia. now apply expect_abs.
Qed.

Lemma shares_unique n d p pi pi' :
  setting n d p pi -> stationary n d p pi' -> forall i, (i < n)%nat -> pi i == pi' i.
Proof.
  intros given Hpi' i Hi. pose proof given as (Hboard & law & coprime & _).
  assert (given' : setting n d p pi') by (unfold setting; auto).
  rewrite (from_jail_square (pi := pi) i Hi), (from_jail_square (pi := pi') i Hi).
  rewrite (share_from_excess given), (share_from_excess given').
  now rewrite (solution_unique _ _ _ _ _ _ law coprime (excess_solves given) (excess_solves given')).
Qed.

(** * The limit *)

Lemma upper_converges d p : step_law d p -> coprime_faces d p -> upper_tends_to d p (A d p).
Proof.
  intros law coprime epsilon He. pose proof (rat_ge_1 d (largest_step_pos law)) as Hd.
  destruct (tau_eventually_below_one law coprime) as [t0 Htau]. specialize (Htau (S t0) ltac:(lia)).
  set (small := epsilon / (6 * rat d)). assert (6 * rat d * small == epsilon) by (unfold small; field; lra).
  destruct (powers_vanish _ small Htau) as [strides Hstrides]; [nra|].
  destruct (eventually_exceeds (2 * Qabs (B d p)) epsilon He) as [N HN].
  exists (N + 2 * (S t0 * strides + 1))%nat. intros n pi Hn Hboard Hpi.
  pose proof (board_geometry n Hboard). pose proof (rat_ge_1 n ltac:(lia)).
  assert (given : setting n d p pi) by (unfold setting; auto).
  pose proof (upper_error given (S t0) ltac:(lia)) as bound.
  set (factor := _ / rat n * _) in bound.
  assert (factor < epsilon * (1 # 2)).
  { assert (0 <= decay d p (S t0) (n / 2 - 1)) by apply Qpower_0_le, Htau.
    assert (decay d p (S t0) (n / 2 - 1) < small) by (apply Hstrides, Nat.div_le_lower_bound; lia).
    assert ((rat (n / 2) + 3 * rat d - 4) / rat n <= 3 * rat d).
    { pose proof (rat_le (n / 2) n ltac:(lia)). apply Qle_shift_div_r; nra. }
    unfold factor. nra. }
  assert (- (epsilon * (1 # 2)) < B d p / rat n < epsilon * (1 # 2)).
  { specialize (HN n ltac:(lia)). pose proof (proj1 (Qabs_Qle_condition (B d p) _) (Qle_refl _)).
    split; [apply Qlt_shift_div_l|apply Qlt_shift_div_r]; lra. }
  apply Qabs_Qle_condition in bound. apply Qabs_case; lra.
Qed.
