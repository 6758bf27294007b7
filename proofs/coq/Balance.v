(* The balance equations as the note writes them: each square receives from the d squares behind it. *)

From Corner Require Export Steps.

Lemma board_geometry n :
  board n -> (0 < jail n /\ n = 4 * jail n /\ n / 2 = 2 * jail n /\ go_to_jail n = 3 * jail n)%nat.
Proof.
  intros [Hn [q ->]]. unfold jail, go_to_jail. rewrite Nat.mul_assoc, !Nat.div_mul by lia.
  replace (q * 4 / 2)%nat with (q * 2 * 2 / 2)%nat by (f_equal; lia). rewrite Nat.div_mul; lia.
Qed.

(* pi at any integer, read round the ring. *)
Definition on_ring (n : nat) (pi : nat -> Q) (i : Z) : Q := pi (Z.to_nat (i mod Z.of_nat n)).

(* The probability of landing on i, before the jump. *)
Definition landing (n d : nat) (p pi : nat -> Q) (i : Z) : Q :=
  expect d p (fun k => on_ring n pi (i - Z.of_nat k)).

Definition inflow (n d : nat) (p pi : nat -> Q) (j : nat) : Q :=
  (if j =? go_to_jail n then 0 else landing n d p pi (Z.of_nat j)) +
  (if j =? jail n then landing n d p pi (Z.of_nat (go_to_jail n)) else 0).

Lemma on_ring_nat n pi i : on_ring n pi (Z.of_nat i) = pi (i mod n).
Proof. unfold on_ring. now rewrite <- Nat2Z.inj_mod, Nat2Z.id. Qed.

Lemma on_ring_period n pi i : on_ring n pi (i + Z.of_nat n) = on_ring n pi i.
Proof. unfold on_ring. now rewrite <- (Z_mod_plus_full i 1), Z.mul_1_l. Qed.

Lemma on_ring_mod n pi i k : on_ring n pi (i mod Z.of_nat n - k) = on_ring n pi (i - k).
Proof. unfold on_ring. now rewrite Zminus_mod_idemp_l. Qed.

Lemma single_origin n pi k j : (j < n)%nat ->
  sum n (fun i => (if (i + k) mod n =? j then 1 else 0) * pi i) == on_ring n pi (Z.of_nat j - Z.of_nat k).
Proof.
  intro Hj. unfold on_ring. set (origin := ((Z.of_nat j - Z.of_nat k) mod Z.of_nat n)%Z).
  assert (0 <= origin < Z.of_nat n)%Z by (apply Z.mod_pos_bound; lia).
  rewrite <- (sum_select n (Z.to_nat origin) pi) by lia. apply sum_ext. intros i Hi.
  assert ((i + k) mod n = j <-> Z.of_nat i = origin).
  { rewrite <- Nat2Z.inj_iff, Nat2Z.inj_mod, Nat2Z.inj_add. unfold origin. split.
    - intros <-. rewrite Zminus_mod_idemp_l, Z.add_simpl_r, Z.mod_small; lia.
    - intros ->. rewrite Zplus_mod_idemp_l, Z.sub_add, Z.mod_small; lia. }
  destruct (Nat.eqb_spec ((i + k) mod n) j), (Nat.eqb_spec i (Z.to_nat origin)); (reflexivity || lia).
Qed.

Lemma transition_inflow n d p pi j :
  board n -> (j < n)%nat -> sum n (fun i => pi i * transition n d p i j) == inflow n d p pi j.
Proof.
  intros Hboard Hj. pose proof (board_geometry n Hboard).
  set (lands l i := expect d p (fun k => (if (i + k) mod n =? l then 1 else 0) * pi i)).
  assert (lands_sum : forall l, (l < n)%nat -> sum n (lands l) == landing n d p pi (Z.of_nat l)).
  { intros l Hl. unfold lands. rewrite <- expect_sum. apply expect_ext. intros. now apply single_origin. }
  set (stays := if j =? go_to_jail n then 0 else 1). set (receives := if j =? jail n then 1 else 0).
  rewrite (sum_ext _ _ (fun i => stays * lands j i + receives * lands (go_to_jail n) i)).
  - rewrite sum_add, !sum_scale_l, !lands_sum by lia. unfold inflow, stays, receives.
    destruct (j =? go_to_jail n), (j =? jail n); ring.
  - intros i _. unfold lands, transition, expect, sum_1_to. rewrite <- !sum_scale_l, <- sum_add.
    apply sum_ext. intros k _. unfold jump, stays, receives. generalize ((i + S k) mod n). intro l.
    destruct (Nat.eqb_spec l (go_to_jail n)), (Nat.eqb_spec l j), (Nat.eqb_spec j (go_to_jail n)),
      (Nat.eqb_spec j (jail n)), (Nat.eqb_spec (jail n) j); (ring || lia).
Qed.
