[@@@warning "-a"]

let counter start step = object (self)
  val mutable count = start
  method private bump = count <- count + step
  method next = self#bump; count
  method scaled by = {< count = count * by >}
  initializer Printf.printf "made %d\n" count
end
let () =
  let a = counter 0 1 and b = counter 10 5 in
  let c = b#scaled 2 in
  let first = a#next in
  Printf.printf "%d %d %d %b\n" first b#next c#next (Oo.id b = Oo.id c)

class virtual shape name =
  let title = String.capitalize_ascii name in
  object (self)
    val virtual sides : int
    method virtual area : float
    method describe = Printf.sprintf "%s with %d sides and area %g" title sides self#area
    initializer print_endline ("shape " ^ name)
  end
class rectangle ?(name = "rectangle") ~width height = object
  inherit shape name
  val sides = 4
  method area = width *. height
end
class square = let made = ref 0 in fun side -> object
  inherit rectangle ~name:"square" ~width:side side as super
  val serial = (incr made; !made)
  method! describe = Printf.sprintf "#%d %s" serial super#describe
end
class flat = rectangle ~width:1. 0.
let () =
  let tall = new rectangle ~width:1. in
  let shapes = [ (new square 2. :> shape); (new square 3. :> shape); (tall 5. :> shape); (new flat :> shape) ] in
  List.iter (fun s -> print_endline s#describe) shapes

(* A member that a class type hides is not overridden by an heir's of the same name. *)
class secret : object method reveal : int end = object (self) val x = 1 method private hidden = 10 method reveal = x + self#hidden end
class heir = object (self) inherit secret val x = 2 method hidden = 20 method both = self#reveal + x + self#hidden end
let () = Printf.printf "%d\n" (new heir)#both

class ping n = object method next = new pong (n + 1) method value = n end
and pong n = object method next = new ping (n * 2) method value = n end
let () = Printf.printf "%d\n" (new ping 1)#next#next#value

let labelled prefix side = object inherit square side as super method! describe = prefix ^ super#describe end
let () = List.iter (fun o -> print_endline o#describe) [ labelled "a" 1.; labelled "b" 2. ]

let nested x = object (outer)
  val mutable y = x
  method get = y
  method inner z = object method sum = y <- y + 1; x + z + outer#get end
end
let () = let o = nested 1 in let i = o#inner 10 in let first = i#sum in Printf.printf "%d %d\n" first i#sum

(* One call site meets tables of different sizes. *)
let size o = o#size
let () =
  let small = object method size = 1 end
  and large = object method a = 0 method b = 0 method size = 2 method y = 0 method zz = 0 method colour = 0 end in
  Printf.printf "%d\n" (size large + size small + size large + size small)

module Make (X : sig val base : int end) = struct class c = object method m = X.base end end
module A = Make (struct let base = 1 end)
module B = Make (struct let base = 2 end)
module rec R : sig class c : object method m : int end end = struct class c = object inherit B.c end end
let () = Printf.printf "%d %d\n" (new A.c)#m (new R.c)#m
