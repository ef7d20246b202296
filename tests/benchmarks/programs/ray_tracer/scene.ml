type ray = { origin : Vec.t; direction : Vec.t }
type shape = Sphere of { centre : Vec.t; radius : float } | Plane of { normal : Vec.t; offset : float }
type solid = { shape : shape; colour : Vec.t; shine : float }

let ahead t = if t > 1e-6 then Some t else None

let distance ray = function
  | Plane { normal; offset } -> ahead ((offset -. Vec.dot normal ray.origin) /. Vec.dot normal ray.direction)
  | Sphere { centre; radius } ->
    let towards = Vec.sub centre ray.origin in
    let along = Vec.dot towards ray.direction in
    let gap = (radius *. radius) -. Vec.dot towards towards +. (along *. along) in
    if gap < 0. then None else ahead (along -. sqrt gap)

let nearest solids ray =
  List.fold_left
    (fun best solid ->
      match (distance ray solid.shape, best) with
      | Some t, Some (closest, _) when t >= closest -> best
      | Some t, _ -> Some (t, solid)
      | None, _ -> best)
    None solids

let normal_at point = function
  | Plane { normal; _ } -> normal
  | Sphere { centre; _ } -> Vec.normalise (Vec.sub point centre)

let sun = Vec.normalise (Vec.make 1. 2. (-1.))

let rec trace ?(bounces = 3) solids ray =
  match nearest solids ray with
  | None -> Vec.make 0.5 0.7 1.
  | Some (t, solid) ->
    let origin = Vec.add ray.origin (Vec.scale t ray.direction) in
    let normal = normal_at origin solid.shape in
    let shaded = Option.is_some (nearest solids { origin; direction = sun }) in
    let lit = Vec.scale (if shaded then 0.1 else max 0.1 (Vec.dot normal sun)) solid.colour in
    if bounces = 0 then lit
    else
      let direction = Vec.sub ray.direction (Vec.scale (2. *. Vec.dot normal ray.direction) normal) in
      Vec.add lit (Vec.scale solid.shine (trace ~bounces:(bounces - 1) solids { origin; direction }))
