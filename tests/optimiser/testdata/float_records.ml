(* A record of floats that a loop carries behind an abstract type is never built. *)
(* needs: unpack *)
(* words: 0 *)
module Vec : sig
  type t

  val make : float -> float -> t
  val add : t -> t -> t
  val scale : float -> t -> t
  val norm : t -> float
end = struct
  type t = { x : float; y : float }

  let make x y = { x; y }
  let add a b = { x = a.x +. b.x; y = a.y +. b.y }
  let scale k v = { x = k *. v.x; y = k *. v.y }
  let norm v = sqrt ((v.x *. v.x) +. (v.y *. v.y))
end

module Orbit = struct
  let rec fly steps position velocity =
    if steps = 0 then Vec.norm position
    else
      let pull = Vec.scale (-0.01 /. Vec.norm position) position in
      fly (steps - 1) (Vec.add position (Vec.scale 0.01 velocity)) (Vec.add velocity pull)
end

let () =
  Probe.measure (fun n -> int_of_float (1000. *. Orbit.fly n (Vec.make 1. 0.) (Vec.make 0. 1.)));
  Probe.measure (fun n ->
      let sum = ref (Vec.make 0. 0.) in
      for i = 1 to n do sum := Vec.add !sum (Vec.make (float_of_int i) 1.) done;
      int_of_float (Vec.norm !sum))
