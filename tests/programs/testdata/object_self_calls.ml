(* A call on self may run the class's own method directly only while no heir or later parent has replaced it. *)
class base scale = object (self)
  val mutable total = 0
  method step n = total <- total + n * scale
  method private weight = 1.5
  method run l = List.iter (fun n -> self#step n) l; Printf.printf "%d %g %s\n" total (self#weight *. 2.) (self#pad "x")
  method pad s = s ^ self#later 1 2
  method later a b = string_of_int (a + b)
  method partial = List.map (self#later 10) [ 1; 2 ]
  method nested = (object (inner) method one = self#later 0 1 method two = inner#one ^ self#pad "" end)#two
end

class heir = object
  inherit base 2 as super
  method! step n = super#step (n + 1)
  method! private weight = 4.
  method! later a b = super#later a (-b)
end

class other = object (self) val extra = 7 method name = "other" method later a b = self#name ^ string_of_int (a * b * extra) end

class sandwich = object (self)
  method name = "first"
  method before = self#name ^ self#after
  inherit other
  method after = "/" ^ self#name
  inherit base 3
  initializer print_endline self#before
end

(* The same code with other captured values is another method. *)
class twice = object inherit base 5 as first inherit base 7 method both = first#run [ 1 ] end

class hidden : object method show : string end = object (self) method private secret = "inner" method show = self#secret end
class shadow = object (self) inherit hidden method secret = "outer" method all = self#show ^ self#secret end

let () =
  List.iter (fun (o : base) -> o#run [ 1; 2; 3 ]; print_endline (String.concat "," (o#nested :: o#partial)))
    [ new base 1; new heir; (new sandwich :> base); (new twice :> base) ];
  (new twice)#both;
  print_endline (new shadow)#all

(* Calls on self in tail position take no stack, whichever method they reach. *)
class parity = object (self)
  method even n = n = 0 || self#odd (n - 1)
  method odd n = if n = 0 then false else Obj.magic (self#even (n - 1) : bool)
  method sum n acc = if n = 0 then acc else self#sum (n - 1) (acc +. 1.)
end

class relayed = object inherit parity as super method! odd n = super#odd n method! sum n acc = super#sum n acc end

let plain limit = object (self)
  val count = 0
  method up = if count = limit then count else {< count = count + 1 >}#again
  method again = self#up
end

let () =
  Gc.set { (Gc.get ()) with stack_limit = 10_000 };
  List.iter (fun o -> Printf.printf "%b %.0f\n" (o#even 300_001) (o#sum 300_000 0.)) [ new parity; new relayed ];
  Printf.printf "%d\n" (plain 300_000)#again
