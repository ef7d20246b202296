(* Nor does a state monad, in a straight line or round a loop. *)
(* needs: inline imports *)
(* words: 0 *)
module State : sig
  type 'a t

  val return : 'a -> 'a t
  val ( let* ) : 'a t -> ('a -> 'b t) -> 'b t
  val get : int t
  val put : int -> unit t
  val run : 'a t -> int -> 'a * int
end = struct
  type 'a t = int -> 'a * int

  let return x s = (x, s)
  let ( let* ) m f s = let x, s = m s in f x s
  let get s = (s, s)
  let put s _ = ((), s)
  let run m s = m s
end

open State

let roll sides =
  let* seed = get in
  let* () = put (((seed * 1103515245) + 12345) land 0xfffffff) in
  return (1 + (seed mod sides))

let turn bonus =
  let* a = roll 6 in
  let* b = roll 6 in
  if a = b then let* c = roll 20 in return (a + b + c) else return (a + b + bonus)

let rec game turns score = if turns = 0 then return score else let* points = turn 1 in game (turns - 1) (score + points)

let () =
  Probe.measure (fun n -> let sum = ref 0 in for i = 1 to n do sum := !sum + fst (run (turn i) i) done; !sum);
  Probe.measure (fun n -> fst (run (game n 0) 7))
