(* Monopoly's corner model and the theorems about it. This file has no proof:
   Main.v proves each [name_statement] as [name]. On the rationals Q, equality is written [==]. *)

From Coq Require Import Arith List QArith Qabs Qminmax.
From Corner Require Import Values.
Local Open Scope Q_scope.

(** * Notation *)

Definition rat (k : nat) : Q := inject_Z (Z.of_nat k).

(* f 0 + ... + f (count - 1) *)
Fixpoint sum (count : nat) (f : nat -> Q) : Q :=
  match count with O => 0 | S k => sum k f + f k end.

(* f 1 + ... + f last *)
Definition sum_1_to (last : nat) (f : nat -> Q) : Q := sum last (fun k => f (S k)).

(* The least of f 0, ..., f last. *)
Fixpoint min_0_to (last : nat) (f : nat -> Q) : Q :=
  match last with O => f O | S k => Qmin (min_0_to k f) (f (S k)) end.

(** * The step: it is k with probability p k, for k = 1, ..., d *)

Definition step_law (d : nat) (p : nat -> Q) : Prop :=
  (forall k, (1 <= k <= d)%nat -> 0 <= p k) /\ sum_1_to d p == 1.

Definition face (d : nat) (p : nat -> Q) (k : nat) : Prop := (1 <= k <= d)%nat /\ 0 < p k.

Definition coprime_faces (d : nat) (p : nat -> Q) : Prop :=
  forall g, (forall k, face d p k -> Nat.divide g k) -> g = 1%nat.

Definition expect (d : nat) (p f : nat -> Q) : Q := sum_1_to d (fun k => p k * f k).
Definition mean d p : Q := expect d p rat.
Definition variance d p : Q := expect d p (fun k => (rat k - mean d p) ^ 2).

(* The probability that w fair dice of s sides show the given total. Their d is w * s. *)
Fixpoint dice (w s total : nat) : Q :=
  match w with
  | O => if total =? 0 then 1 else 0
  | S others => sum_1_to s (fun k => if k <=? total then dice others s (total - k) else 0) / rat s
  end.

(** * The board: a ring of the squares 0, ..., n - 1, where Go is 0 *)

Definition board (n : nat) : Prop := (0 < n)%nat /\ Nat.divide 4 n.
Definition jail (n : nat) : nat := n / 4.
Definition go_to_jail (n : nat) : nat := 3 * n / 4.
Definition jump (n square : nat) : nat := if square =? go_to_jail n then jail n else square.

(* The probability that one roll takes the token from i to j. *)
Definition transition (n d : nat) (p : nat -> Q) (i j : nat) : Q :=
  sum_1_to d (fun k => if jump n ((i + k) mod n) =? j then p k else 0).

Definition stationary (n d : nat) (p pi : nat -> Q) : Prop :=
  (forall i, (i < n)%nat -> 0 <= pi i) /\
  sum n pi == 1 /\
  (forall j, (j < n)%nat -> pi j == sum n (fun i => pi i * transition n d p i j)).

(* The share of the squares strictly between the jail and Go To Jail. *)
Definition upper (n : nat) (pi : nat -> Q) : Q :=
  sum n (fun i => if (jail n <? i) && (i <? go_to_jail n) then pi i else 0).

Definition upper_tends_to (d : nat) (p : nat -> Q) (limit : Q) : Prop :=
  forall epsilon, 0 < epsilon -> exists N, forall n pi,
    (N <= n)%nat -> board n -> stationary n d p pi -> Qabs (upper n pi - limit) < epsilon.

(** * The constants of the theorem *)

Definition A d p : Q := let mu := mean d p in mu / (2 * mu - 1).
Definition B d p : Q := let mu := mean d p in - (3 * mu ^ 2 - mu - variance d p) / (mu * (2 * mu - 1)).

(* The matrix on 0, ..., d - 1 with T(0, k - 1) = p k, and T(j, j - 1) = 1 for j >= 1. *)
Definition T (p : nat -> Q) (j k : nat) : Q :=
  match j with O => p (S k) | S previous => if k =? previous then 1 else 0 end.

Fixpoint matrix_power (d : nat) (M : nat -> nat -> Q) (t j k : nat) : Q :=
  match t with
  | O => if k =? j then 1 else 0
  | S t' => sum d (fun l => M j l * matrix_power d M t' l k)
  end.

(* 1 less the sum of the column minima of T^t. *)
Definition tau (d : nat) (p : nat -> Q) (t : nat) : Q :=
  1 - sum d (fun k => min_0_to (d - 1) (fun j => matrix_power d (T p) t j k)).

(* tau_t ^ floor(i / t), with 0 ^ 0 = 1. *)
Definition decay (d : nat) (p : nat -> Q) (t i : nat) : Q := tau d p t ^ Z.of_nat (i / t).

(** * Theorems for any step law *)

Definition stationary_exists_statement : Prop :=
  forall n d p, board n -> step_law d p -> exists pi, stationary n d p pi.

(* What the next theorems assume. The step may be longer than the board. *)
Definition setting (n d : nat) (p pi : nat -> Q) : Prop :=
  board n /\ step_law d p /\ coprime_faces d p /\ stationary n d p pi.

Definition stationary_unique_statement : Prop :=
  forall n d p pi pi', setting n d p pi -> stationary n d p pi' ->
    forall i, (i < n)%nat -> pi i == pi' i.

Definition opposite_squares_statement : Prop :=
  forall n d p pi, setting n d p pi ->
    forall i, (i < n / 2)%nat -> pi i + pi (i + n / 2)%nat == 2 / rat n.

Definition jail_share_statement : Prop :=
  forall n d p pi, setting n d p pi -> pi (jail n) == 2 / rat n.

Definition upper_bound_statement : Prop :=
  forall n d p pi t, setting n d p pi -> (1 <= t)%nat ->
    let m := (n / 2)%nat in
    Qabs (upper n pi - A d p - B d p / rat n) <= (rat m + 3 * rat d - 4) / rat n * decay d p t (m - 1).

(* The squares that lie i past the jail and i past Go To Jail. *)
Definition single_squares_statement : Prop :=
  forall n d p pi t i, setting n d p pi -> (1 <= t)%nat -> (i < n / 2)%nat ->
    Qabs (rat n * pi (jail n + i)%nat - 2 * A d p) <= 3 * decay d p t i /\
    Qabs (rat n * pi ((go_to_jail n + i) mod n) - (2 - 2 * A d p)) <= 3 * decay d p t i.

(* So the two bounds fall exponentially. *)
Definition tau_below_one_statement : Prop :=
  forall d p, step_law d p -> coprime_faces d p ->
    exists t0, forall t, (t0 <= t)%nat -> 0 <= tau d p t < 1.

Definition upper_limit_statement : Prop :=
  forall d p, step_law d p -> coprime_faces d p -> upper_tends_to d p (A d p).

(** * Theorems for w fair dice of s sides *)

(* So every theorem above applies to them. *)
Definition dice_law_statement : Prop :=
  forall w s, (1 <= w)%nat -> (2 <= s)%nat ->
    step_law (w * s) (dice w s) /\ coprime_faces (w * s) (dice w s).

Definition dice_constants_statement : Prop :=
  forall w s, (1 <= w)%nat -> (2 <= s)%nat ->
    let x := rat w * (rat s + 1) in
    A (w * s) (dice w s) == x / (2 * x - 2) /\
    B (w * s) (dice w s) == - (9 * x - rat s - 5) / (6 * x - 6).

Definition dice_stationary_exists_statement : Prop :=
  forall w s n, (1 <= w)%nat -> (2 <= s)%nat -> board n ->
    exists pi, stationary n (w * s) (dice w s) pi.

Definition dice_jail_share_statement : Prop :=
  forall w s n pi, (1 <= w)%nat -> (2 <= s)%nat -> board n ->
    stationary n (w * s) (dice w s) pi -> pi (jail n) == 2 / rat n.

Definition dice_upper_limit_statement : Prop :=
  forall w s, (1 <= w)%nat -> (2 <= s)%nat ->
    upper_tends_to (w * s) (dice w s) (rat w * (rat s + 1) / (2 * rat w * (rat s + 1) - 2)).

Definition conjecture_statement : Prop :=
  forall w, (1 <= w)%nat -> upper_tends_to (w * 6) (dice w 6) (7 * rat w / (14 * rat w - 2)).

(** * markovq's output, in Values.v, meets the definition *)

Definition stationary_list (n w s : nat) (shares : list Q) : Prop :=
  length shares = n /\ stationary n (w * s) (dice w s) (fun i => nth i shares 0).

Definition computed_4_1d2_statement : Prop := stationary_list 4 1 2 shares_4_1d2.
Definition computed_40_2d6_statement : Prop := stationary_list 40 2 6 shares_40_2d6.
